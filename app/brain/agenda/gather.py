"""Gathers the agenda from the index, the jobs and the calendars' caches."""

from datetime import date, time, timedelta

from brain.agenda import birthdays, events, reminders, tasks
from brain.agenda.calendar.feeds import Feeds, Reading
from brain.agenda.items import Agenda, Item, Kind
from brain.locales import Translator
from brain.locales.lists import first_names
from brain.memory.index.database import Index
from brain.owners import serves_admin
from brain.readers.event import Event
from brain.schedule.task_finder import TaskFinder
from brain.store import Store
from brain.text import clipped, code
from brain.text.wikilinks import as_read
from brain.vault.tasks import Priority

MAX_DAYS, MAX_NAMED, TITLE_MAX_CHARS = 366, 3, 40
_KINDS = list(Kind)
_PRIORITIES = [*list(Priority)[:3], None, *list(Priority)[3:]]


class Agendas:
    def __init__(self, store: Store, index: Index, i18n: Translator) -> None:
        self._store, self._index, self._i18n = store, index, i18n
        self._finder = TaskFinder(index)

    def gather(
        self,
        first: date | None = None,
        days: int = 1,
        *,
        max_overdue: int | None = None,
        refresh: bool = True,
    ) -> Agenda:
        """Return what falls in so many days from `first`, which by default is today.

        A span that holds today also has what is overdue: all of it, or the latest `max_overdue`.
        """
        store, index, today = self._store, self._index, self._store.clock.today()
        first = first or today
        last = first + timedelta(days - 1)
        items, unclear = index.read(lambda db: birthdays.between(db, first, last), refresh=refresh)
        items += tasks.between(index, first, last, today)
        # The feeds are the admin's secrets, and no part of the vault.
        feeds = Feeds(store, self._i18n)
        calendar = feeds.read(first, last) if serves_admin() else Reading([], [], [])
        items += self._events(calendar.events, items, first, last)
        said = list(reminders.upcoming(store, self._finder, first, last))
        overdue, count = list[Item](), 0
        if first <= today <= last:
            most = -1 if max_overdue is None else max_overdue
            overdue, count = tasks.overdue(index, first, last, today, most)
            said += reminders.ignored(store.clock, self._finder)
            missed = [i for i in said if i.day < first and not _has_task_by(i, last)]
            overdue = sorted(missed + overdue, key=lambda item: item.day, reverse=True)
            overdue, count = overdue[:max_overdue], count + len(missed)
        items = _with_reminders(items, [item for item in said if first <= item.day <= last])
        items.sort(key=_place)
        gaps = calendar.gaps + self._unclear(unclear) + self._undated()
        items, overdue = map(self._with_subjects, (items, overdue))
        return Agenda(today, first, last, items, overdue, count, calendar.stale, gaps)

    def _events(self, found: list[Event], own: list[Item], first: date, last: date) -> list[Item]:
        """Return the feeds' items, less the appointments that the owner has added to a calendar."""
        known = {(as_read(i.text), i.day, i.time) for i in own if i.kind is Kind.EVENT}
        zone = self._store.clock.zone
        items = (item for event in found for item in events.items_of(event, zone, first, last))
        return [item for item in items if (item.text, item.day, item.time) not in known]

    def _with_subjects(self, items: list[Item]) -> list[Item]:
        placed = {
            place: (item.note, item.task)
            for place, item in enumerate(items)
            if item.note and item.task and item.kind is not Kind.REMINDER
        }
        subjects = dict(zip(placed, self._finder.references(placed.values()), strict=True))
        return [
            item._replace(subject=subjects[place]) if place in subjects else item
            for place, item in enumerate(items)
        ]

    def _unclear(self, notes: list[str]) -> list[str]:
        if not notes:
            return []
        listed = first_names([code(note) for note in notes], MAX_NAMED)
        text = self._i18n.gettext(
            "I cannot tell the birthday in {notes}. Write it like 1985-03-14.", notes=listed
        )
        return [text]

    def _undated(self) -> list[str]:
        if not (found := tasks.with_unreadable_date(self._index)):
            return []
        named = (
            f"{code(clipped(as_read(each.task.title), TITLE_MAX_CHARS))} ({code(each.path)})"
            for each in found[:MAX_NAMED]
        )
        more = len(found) - MAX_NAMED
        text = self._i18n.gettext(
            "I cannot read the day or time of {tasks}. Write a real one at the end of the line, "
            "like 📅 2027-03-14 or ⏰ 2027-03-14 09:30.",
            tasks=", ".join(named) + (f" +{more}" if more > 0 else ""),
        )
        return [text]


def _has_task_by(reminder: Item, last: date) -> bool:
    """Whether a reminder is about a task that is listed by that day, or is overdue, itself."""
    return bool(reminder.task and reminder.task.day and reminder.task.day <= last)


def _with_reminders(items: list[Item], said: list[Item]) -> list[Item]:
    """Add reminders to the items. One about a task of its own day only lends that its time."""
    places = {(i.note, i.task.key, i.day): place for place, i in enumerate(items) if i.task}
    joined = list(items)
    for reminder in said:
        key = reminder.task.key if reminder.task else ""
        if (place := places.get((reminder.note, key, reminder.day))) is None:
            joined.append(reminder)
        elif joined[place].time is None:
            joined[place] = joined[place]._replace(time=reminder.time)
    return joined


def _place(item: Item) -> tuple[object, ...]:
    """Order a day: birthdays and all-day events, what has a time, then tasks by their urgency."""
    task = item.task
    if item.time is not None or not task:
        hour = item.time or item.end or time()
        return item.day, 0, item.time is not None, hour, _KINDS.index(item.kind)
    priority = _PRIORITIES.index(task.priority)
    return item.day, 1, tasks.is_carried(item), priority, task.due or date.max
