"""A message of the benchmark, what it needs, and the check on what came of it."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import yaml
from pydantic import BaseModel

from brain.vault.names import name_of
from tests.bench.filing.days import with_days
from tests.bench.filing.vault import PATHS

HALVES = ("tuning", "held_out")
REMINDER = "reminder"


class State(NamedTuple):
    cards: dict[str, str]  # The text of each note but the daily ones, by path.
    reminders: list[tuple[str, str]]  # Each one's text and local time.


class Need(NamedTuple):
    path: str  # Or REMINDER.
    words: str  # What must be seen of it.


class Verdict(NamedTuple):
    faults: list[str]
    twins: list[str]
    asked: bool = False  # It asked whether the right card was meant, and changed nothing.


class Case(BaseModel, extra="forbid"):
    """Cards go by name, and `A|B` is either. What is looked for is a regular expression."""

    language: str
    text: str = ""  # A typed message,
    voice: str = ""  # or the transcript of a spoken one.
    needs: list[str] = []  # A card, a day or "reminder", and after # the words that matter in it.
    adds: dict[str, str] = {}  # A new line in this card holds this.
    ticks: dict[str, str] = {}  # This card's task is ticked.
    creates: str = ""  # A new card has this in its name.
    keeps: list[str] = []  # These namesakes are unchanged.
    moves: dict[str, str] = {}  # This reminder is now at this time.
    removes: str = ""  # This reminder is gone.
    reminds: str = ""  # A new reminder is at this time.
    answers: str = ""  # The reply holds this, and no card changes.
    may_ask: bool = False  # The name is only near, so to ask about the right card is right too.

    @property
    def message(self):
        return self.text or self.voice

    @property
    def needed(self):
        pairs = (need.partition("#")[::2] for need in self.needs)
        return [Need(_path(name), words) for name, words in pairs]

    def judge(self, before, after, reply):
        twins = list(self._twins(before, after))
        if self.may_ask and before == after and "?" in reply:
            names = name_of(self.needed[0].path).split()
            if any(name[:-1] in reply for name in names):
                return Verdict([], [], asked=True)
        faults = [*self._card_faults(before, after), *self._reminder_faults(before, after)]
        if self.answers and not re.search(self.answers, reply):
            faults.append(f"the reply lacks {self.answers}")
        if self.answers and before != after:
            faults.append("a question changed something")
        return Verdict(faults + [f"a twin: {twin}" for twin in twins], twins)

    def _twins(self, before, after):
        """Yield each unwanted new card beside a needed one, and each second copy of a reminder."""
        folders = {Path(need.path).parent for need in self.needed}
        for path in after.cards.keys() - before.cards.keys():
            if Path(path).parent in folders and not (self.creates and self.creates in path):
                yield path
        if self.moves and len(after.reminders) > len(before.reminders):
            yield from (text for text, _ in set(after.reminders) - set(before.reminders))

    def _card_faults(self, before, after):
        def new_lines(names):
            for path in map(PATHS.get, names.split("|")):
                old = before.cards[path].splitlines()
                yield from (x for x in after.cards.get(path, "").splitlines() if x not in old)

        for names, wanted in self.adds.items():
            # The link to the day that starts a line of the log would match many a number.
            lines = (re.sub(r"\[\[[^]]*\d{4}-[^]]*\]\]", "", line) for line in new_lines(names))
            if not any(re.search(wanted, line) for line in lines):
                yield f"{names} lacks {wanted}"
        for name, task in self.ticks.items():
            if not any("[x]" in line and task in line for line in new_lines(name)):
                yield f"{task} is not ticked"
        if self.creates and not any(self.creates in p for p in after.cards.keys() - before.cards):
            yield f"there is no card for {self.creates}"
        for name in self.keeps:
            if before.cards[PATHS[name]] != after.cards.get(PATHS[name]):
                yield f"{name} was changed"

    def _reminder_faults(self, before, after):
        for words, at in self.moves.items():
            if [when for text, when in after.reminders if words in text] != [at]:
                yield f"{words} is not at {at}"
        if self.removes and any(self.removes in text for text, _ in after.reminders):
            yield f"{self.removes} is still set"
        new = set(after.reminders) - set(before.reminders)
        if self.reminds and self.reminds not in (at for _, at in new):
            yield f"nothing is set for {self.reminds}"


def load(half, today):
    languages = yaml.safe_load(Path(__file__).with_name(f"{half}.yaml").read_text("utf-8"))
    return [
        Case(language=language, **json.loads(with_days(json.dumps(case), today, language)))
        for language, cases in languages.items()
        for case in cases
    ]


def _path(name):
    return f"daily/{name}.md" if name[0].isdigit() else name if name == REMINDER else PATHS[name]
