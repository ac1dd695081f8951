"""Offers an appointment, which is a task with a time and `#appointment`, as an `.ics` file."""

import asyncio
from collections.abc import Iterable

from brain.agenda.drawing import LABEL_MAX_CHARS, calendar_button
from brain.clock import Clock
from brain.locales import Translator
from brain.readers import process
from brain.store.outbox import Button
from brain.text import clipped
from brain.text.wikilinks import as_read
from brain.vault.tasks import Task, keys

MAX_OFFERS = 5


def offers(i18n: Translator, tasks: Iterable[tuple[str, Task]]) -> list[list[Button]]:
    """Return a button for each appointment among these tasks. Each comes after its note."""
    found = {
        keys.digest(path) + task.key: clipped(title(task), LABEL_MAX_CHARS)
        for path, task in tasks
        if task.is_appointment and task.at
    }
    return [[calendar_button(i18n, *each)] for each in found.items()][:MAX_OFFERS]


def title(appointment: Task) -> str:
    return as_read(appointment.title)


def as_ics(appointment: Task, clock: Clock) -> str:
    answer = process.read(
        "export",
        package="brain.agenda.calendar",
        uid=appointment.key,
        title=title(appointment),
        start=str(appointment.at),
        zone=clock.zone.key,
        repeat=appointment.repeat or "",
        now=str(clock.local()),
    )
    return asyncio.run(answer)
