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
from brain.vault.journal import Action, Change
from brain.vault.layout import Vault
from brain.vault.tasks import Status, Task, keys
from brain.vault.tasks.read import tasks_in
from brain.vault.tasks.task import APPOINTMENT

MAX_OFFERS = 5


def offers(vault: Vault, i18n: Translator, changes: Iterable[Change]) -> list[list[Button]]:
    """Return a button for each appointment that these changes made, or gave another time."""
    found = {}
    for change in changes:
        before, after = ((s or b"").decode(errors="replace") for s in (change.before, change.after))
        if change.action in (Action.CREATE, Action.EDIT) and APPOINTMENT in after.lower():
            for task in tasks_in(vault.peek(change.path), vault.settings.tasks, change.path):
                is_new = task.source in after and task.source not in before
                if is_new and task.is_appointment and task.at and task.status is Status.OPEN:
                    reference = keys.digest(change.path) + task.key
                    found[reference] = clipped(title(task), LABEL_MAX_CHARS)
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
