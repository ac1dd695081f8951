"""Gathers the facts of a week from the index and the calendars."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from brain.agenda.gather import Agendas
from brain.agenda.items import Kind, days_from
from brain.memory.index import views
from brain.memory.index.columns import AMONG
from brain.memory.index.database import Index
from brain.memory.index.views import NO_CONFLICT_COPY
from brain.routines.reports import people
from brain.routines.reports.cards import PEOPLE, PROJECTS, cards_of, is_active
from brain.routines.reports.old_note import OldNote, old_note
from brain.vault.layout import GOALS, Vault
from brain.vault.schema import REVIEW_TYPE
from brain.vault.tasks import Status
from brain.vault.tasks.read import checkboxes_in

STALLED_DAYS, QUIET_DAYS = 14, 30
# After this long, a person or a project has been let go, and no review speaks of them again.
LET_GO_DAYS = 180


class Day(NamedTuple):
    day: date
    entries: int
    done: int
    events: int


class Goal(NamedTuple):
    path: str
    title: str
    done: int
    total: int


class Idle(NamedTuple):
    path: str
    since: date


@dataclass(frozen=True)
class Week:
    days: list[Day]
    done: list[views.PlacedTask]
    done_before: int  # In the week before.
    slipped: list[views.PlacedTask]
    goals: list[Goal]
    stalled: list[Idle]
    quiet: list[Idle]
    old_note: OldNote | None
    warnings: list[str]  # Markdown, which may quote outside text.

    @property
    def is_empty(self) -> bool:
        return not any(day.entries or day.done or day.events for day in self.days)


def gather(index: Index, agendas: Agendas, last: date) -> Week:
    """Return the seven days that end with `last`."""
    first, today = last - timedelta(6), index.clock.today()
    agenda, done = agendas.gather(first, 7, max_overdue=0), done_in(index, first, last)
    sent = "day BETWEEN ? AND ? AND author != 'agent'"
    entries = Counter(
        e.day for e in views.entries(index, sent, str(first), str(last), refresh=False)
    )
    ticks = Counter(placed.task.completed for placed in done)
    events = Counter(item.day for item in agenda.items if item.kind is Kind.EVENT)
    late = (
        f"status = 'open' AND day BETWEEN ? AND ? AND day < ? AND {NO_CONFLICT_COPY}"
        " ORDER BY day, path, line"
    )
    slipped = views.tasks(index, late, *map(str, (first, last, today)), refresh=False)
    persons, projects = cards_of(index, PEOPLE), cards_of(index, PROJECTS)
    reviews = [note.path for note in views.notes(index, "type = ?", REVIEW_TYPE, refresh=False)]
    shown = views.links(index, f"path {AMONG}", json.dumps(reviews), refresh=False)
    besides = {*reviews, *(card.path for card in persons + projects)}
    return Week(
        [Day(day, entries[day], ticks[day], events[day]) for day in days_from(first, last)],
        done,
        len(done_in(index, first - timedelta(7), last - timedelta(7))),
        [placed for placed in slipped if not placed.task.is_appointment],
        _goals(index.vault),
        _stalled(index, list(filter(is_active, projects)), today),
        _quiet(index, [card.path for card in persons if is_active(card)], today),
        old_note(index, first, last, besides | {link.target for link in shown if link.target}),
        agenda.stale,
    )


def done_in(index: Index, first: date, last: date) -> list[views.PlacedTask]:
    """Return the tasks that were ticked in these days. A tick with no date is in none."""
    where = (
        f"status = 'done' AND completed BETWEEN ? AND ? AND {NO_CONFLICT_COPY}"
        " ORDER BY completed, path, line"
    )
    return views.tasks(index, where, str(first), str(last), refresh=False)


def _goals(vault: Vault) -> list[Goal]:
    """Count the checkboxes of each goal note that has some."""
    goals = []
    for file in sorted(vault.root.glob(f"{GOALS}/*.md"), reverse=True):
        text = vault.peek(path := f"{GOALS}/{file.name}")
        statuses = [task.status for task in checkboxes_in(text, vault.settings.tasks)]
        if ticks := [each is Status.DONE for each in statuses if each is not Status.CANCELLED]:
            title = found[1] if (found := re.search(r"^# +(.+)", text, re.MULTILINE)) else file.stem
            goals.append(Goal(path, title.strip(), sum(ticks), len(ticks)))
    return goals


def _stalled(index: Index, projects: list[views.Note], today: date) -> list[Idle]:
    """Return the projects that were neither changed nor spoken of lately, the latest first."""
    contacts, found = people.contacts(index, [card.path for card in projects], today), []
    for card in projects:
        days = (contact.day for contact in contacts.get(card.path, ()))
        since = max([index.clock.local(card.modified).date(), *days])
        idle = (today - since).days
        if idle >= STALLED_DAYS and (idle <= LET_GO_DAYS or card.status == "active"):
            found.append(Idle(card.path, since))
    return sorted(found, key=lambda each: each.since, reverse=True)


def _quiet(index: Index, cards: list[str], today: date) -> list[Idle]:
    """Return those not heard of for twice their usual gap, the closest first. It takes two days."""
    found = []
    for card, contacts in people.contacts(index, cards, today).items():
        if len(contacts) > 1:
            usual = (contacts[-1].day - contacts[0].day).days / (len(contacts) - 1)
            if max(QUIET_DAYS, 2 * usual) <= (today - contacts[-1].day).days <= LET_GO_DAYS:
                found.append((-len(contacts), Idle(card, contacts[-1].day)))
    return [idle for _, idle in sorted(found)]
