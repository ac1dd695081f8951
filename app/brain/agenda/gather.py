"""Gathers the agenda from the index, the jobs and the calendars' caches."""

from datetime import date, time, timedelta

from brain.agenda import birthdays, events, reminders, tasks
from brain.agenda.calendar.feeds import Feeds
from brain.agenda.items import Agenda, Item, Kind
from brain.locales import Translator
from brain.memory.index.database import Index
from brain.store import Store
from brain.text import code
from brain.vault.tasks import Priority

MAX_DAYS, MAX_NAMED = 366, 3
_KINDS = list(Kind)
_PRIORITIES = [*list(Priority)[:3], None, *list(Priority)[3:]]


class Agendas:
    def __init__(self, store: Store, index: Index, i18n: Translator) -> None:
        self._store, self._index, self._i18n = store, index, i18n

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
        # An appointment comes back through a feed once the owner has added it to their calendar.
        appointments = {(i.text, i.day, i.time) for i in items if i.kind is Kind.EVENT}
        calendar = Feeds(store, self._i18n).read(first, last)
        for event in calendar.events:
            found = events.items_of(event, store.clock.zone, first, last)
            items += (i for i in found if (i.text, i.day, i.time) not in appointments)
        said = list(reminders.upcoming(store, first, last))
        items += (item for item in said if item.day >= first)
        overdue, count = list[Item](), 0
        if first <= today <= last:
            most = -1 if max_overdue is None else max_overdue
            overdue, count = tasks.overdue(index, first, last, today, most)
            missed = [item for item in said if item.day < first]
            overdue = sorted(missed + overdue, key=lambda item: item.day, reverse=True)
            overdue, count = overdue[:max_overdue], count + len(missed)
        gaps = calendar.gaps + self._unclear(unclear)
        items.sort(key=_place)
        return Agenda(today, first, last, items, overdue, count, calendar.stale, gaps)

    def _unclear(self, notes: list[str]) -> list[str]:
        if not notes:
            return []
        more = len(notes) - MAX_NAMED
        listed = ", ".join(map(code, notes[:MAX_NAMED])) + (f" +{more}" if more > 0 else "")
        text = self._i18n.gettext(
            "I cannot tell the birthday in {notes}. Write it like 1985-03-14.", notes=listed
        )
        return [text]


def _place(item: Item) -> tuple[object, ...]:
    """Order a day: birthdays and all-day events, what has a time, then tasks by their urgency."""
    task = item.task
    if item.time is not None or not task:
        hour = item.time or item.end or time()
        return item.day, 0, item.time is not None, hour, _KINDS.index(item.kind)
    priority = _PRIORITIES.index(task.priority)
    return item.day, 1, tasks.is_carried(item), priority, task.due or date.max
