"""Finds the reminders and jobs that a message may mean, so that changing one takes no look-up."""

import re
from collections.abc import Collection, Sequence
from datetime import date

from brain.memory.matching.words import Text, Word
from brain.schedule.jobs import Jobs, StoredJob
from brain.store import Store

MAX_READ, MAX_MEANT, TEXT_MAX_CHARS = 500, 4, 300
# A reminder needs this share of the best one's score.
MIN_SHARE, DAY_WEIGHT = 0.5, 0.6
_THE_WORD = re.compile(r"reminder|напоминани|напоминалк|hat[ıi]rlat[ıim]|eslatma|эслатма", re.I)


def meant(
    store: Store, message: str, words: Sequence[Word], days: Collection[date]
) -> list[StoredJob]:
    """Return those that share a word or a day with it. "That reminder" brings the newest."""
    jobs = Jobs(store).soonest(MAX_READ)
    texts = {each.id: Text(each.job.text[:TEXT_MAX_CHARS]) for each in jobs if each.job}
    scores = dict.fromkeys((each.id for each in jobs), 0.0)
    for word in words:
        holders = [number for number, text in texts.items() if text.holds(word)]
        for number in holders:
            scores[number] += 1 / len(holders)
    for each in jobs:
        if each.next_run and store.clock.local(each.next_run).date() in days:
            scores[each.id] += DAY_WEIGHT
    if not (least := MIN_SHARE * max(scores.values(), default=0)):
        newest = sorted(jobs, key=lambda each: -each.id)[:MAX_MEANT]
        return newest if _THE_WORD.search(message) else []
    found = (each for each in jobs if scores[each.id] >= least)
    return sorted(found, key=lambda each: -scores[each.id])[:MAX_MEANT]
