"""Chooses the tasks of a span of days, as users of Obsidian Tasks expect.

A task is listed once, on the first day of the span on which it is due, is scheduled, starts or
reminds. One that was scheduled for an earlier day stays on today until it is due or done. Before
its start date a task is listed only if it is due.
"""

from collections.abc import Iterator
from datetime import date

from brain.agenda.items import Item, Kind
from brain.memory.index import views
from brain.memory.index.database import Index
from brain.owners import HOUSEHOLD, mentions
from brain.vault.tasks.task import APPOINTMENT, Task

# In each condition, ?1 is the span's first day, ?2 its last, and ?3 today.
_OPEN = f"status = 'open' AND {views.NO_CONFLICT_COPY}"
_IN_SPAN = (
    "(due BETWEEN ?1 AND ?2 OR start BETWEEN ?1 AND ?2 OR reminder BETWEEN ?1 AND ?2"
    " OR scheduled BETWEEN max(?1, ifnull(start, '')) AND ?2) IS TRUE"
)
_CARRIED = "(day > ?3 AND (scheduled < ?3 OR reminder < ?3) AND ?3 BETWEEN ?1 AND ?2)"
# An appointment that is past is over, unless it has to be ticked for the next one to come.
_OVERDUE = (
    f"{_OPEN} AND day < min(?1, ?3) AND NOT {_IN_SPAN}"
    " AND (due IS NOT NULL OR start IS NULL OR start < ?3)"
    f" AND (time IS NULL OR repeat IS NOT NULL OR ' ' || tags || ' ' NOT LIKE '% {APPOINTMENT} %')"
)


def between(index: Index, first: date, last: date, today: date) -> Iterator[Item]:
    span, where = map(str, (first, last, today)), f"+{_OPEN} AND ({_IN_SPAN} OR {_CARRIED})"
    for placed in filter(_is_theirs, views.tasks(index, where, *span, refresh=False)):
        task = placed.task
        days = [day for day in _days(task, today) if first <= day <= last]
        if task.is_appointment and task.at:
            if first <= task.at.date() <= last:
                yield _appointment(placed, task.at.date())
        elif days:
            yield _item(placed, min(days), today)


def overdue(
    index: Index, first: date, last: date, today: date, most: int
) -> tuple[list[Item], int]:
    """Return the latest overdue tasks that the span does not list, and how many there are."""
    span = tuple(map(str, (first, last, today)))
    limit = -1 if HOUSEHOLD.get() else most  # SQL cannot tell whose a task is.
    where = f"{_OVERDUE} ORDER BY day DESC, path, line LIMIT {limit}"
    found = list(filter(_is_theirs, views.tasks(index, where, *span, refresh=False)))
    count, found = len(found), found if most < 0 else found[:most]
    if count == limit:
        sql = f"SELECT count(*) FROM tasks WHERE +{_OVERDUE}"
        count = index.rows(sql, *span, refresh=False)[0][0]
    return [_item(placed, placed.task.day or today, today) for placed in found], count


def with_unreadable_date(index: Index) -> list[views.PlacedTask]:
    where = f"has_unreadable_date AND {_OPEN} ORDER BY path, line"
    return list(filter(_is_theirs, views.tasks(index, where, refresh=False)))


def is_carried(item: Item) -> bool:
    """Whether a task is on its day only because it was planned for an earlier one."""
    task = item.task
    return task is not None and item.day not in (
        task.due,
        task.scheduled,
        task.start,
        task.reminder,
    )


def _is_theirs(placed: views.PlacedTask) -> bool:
    """Whether a task names whoever is being served, or nobody."""
    if not (household := HOUSEHOLD.get()):
        return True
    meant = household.meant_by(mentions(placed.task.text))
    return not meant or household.me in meant


def _days(task: Task, today: date) -> list[date]:
    """Return the days on which a task may be listed."""
    start = task.start or date.min
    days = [task.due, task.start, task.reminder]
    if task.scheduled and task.scheduled >= start:
        days.append(task.scheduled)
    planned = min(filter(None, [task.scheduled, task.reminder]), default=today)
    if planned < today < (task.day or today) and start <= today:
        days.append(today)
    return [day for day in days if day]


def _item(placed: views.PlacedTask, day: date, today: date) -> Item:
    task = placed.task
    return Item(
        Kind.TASK,
        task.text,
        day,
        task.time if task.at and task.at.date() == day else None,
        overdue=(task.day or today) < today and (task.due is not None or day < today),
        note=placed.path,
        is_outside=placed.outside,
        task=task,
    )


def _appointment(placed: views.PlacedTask, day: date) -> Item:
    return _item(placed, day, day)._replace(kind=Kind.EVENT, text=placed.task.title, overdue=False)
