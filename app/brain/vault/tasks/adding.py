"""Spells a new task in the vault's way, chooses its section, and gives a task its details."""

import datetime as dt
from dataclasses import replace
from typing import NamedTuple

from brain.vault.errors import VaultError
from brain.vault.markdown import frontmatter, parse
from brain.vault.names import fold
from brain.vault.obsidian.tasks_plugin import TaskSettings
from brain.vault.tasks import lines
from brain.vault.tasks.fields import CHECKBOX
from brain.vault.tasks.read import checkboxes_in, task_in, tasks_in
from brain.vault.tasks.task import Priority, Status, Task

HEADING = "Tasks"


class Details(NamedTuple):
    """What to set. Whatever is empty stays as it is."""

    day: dt.date | None = None
    time: dt.time | None = None
    repeat: str = ""
    priority: Priority | None = None


def new_task(
    words: str, details: Details, note: str, settings: TaskSettings, today: dt.date
) -> Task:
    """Return a task to add to `note`. An undated item of a plain list gets no global filter."""
    words = words[box.end() :] if (box := CHECKBOX.match(words)) else words
    if not words.strip():
        raise VaultError("Give the task's words.")
    if words.count("%%") % 2:
        raise VaultError("A single %% would hide the rest of the note. Leave it out.")
    is_plain_list = checkboxes_in(note, settings) and not tasks_in(note, settings)
    if is_plain_list and not any(details):
        settings = replace(settings, global_filter="", set_created=False)
    if settings.global_filter not in words:
        words = f"{settings.global_filter} {words}"
    line = lines.Line(f"- [ ] {words}", settings)
    if settings.set_created:
        line.put("created", today)
    return with_details(_read(line.text, settings), details, settings)


def with_details(task: Task, details: Details, settings: TaskSettings) -> Task:
    day = details.day or task.day
    if not day and (details.time is not None or details.repeat):
        raise VaultError("A time or a repeat needs a day.")
    is_moved = details.day or details.time is not None
    text = lines.rescheduled(task, settings, day, details.time) if day and is_moved else task.source
    line = lines.Line(text, settings)
    if details.priority:
        line.put("priority", details.priority)
    if details.repeat:
        from brain.vault.tasks.recurrence import recurrence  # dateutil is slow to import.

        line.put("repeat", recurrence(details.repeat).text)
    changed = _read(line.text, settings)
    if details.repeat and changed.repeat != details.repeat:
        raise VaultError("Write the repeat with letters, digits and commas only.")
    return changed


def heading_for(note: str, settings: TaskSettings) -> str:
    """Return the section for a new task: `Tasks` if there is one, or else where the others are."""
    body = frontmatter.split(note)[1]
    headings, boxes = parse.headings(body, parse.prose(body)), checkboxes_in(body, settings)
    if not boxes or any(fold(heading.title) == fold(HEADING) for heading in headings):
        return HEADING
    last = ([box for box in boxes if box.status is Status.OPEN] or boxes)[-1]
    above = [h.title for h in headings if body.count("\n", 0, h.start) < last.line]
    return above[-1] if above else HEADING if headings else ""


def _read(line: str, settings: TaskSettings) -> Task:
    task = task_in(line, settings) or task_in(line, replace(settings, global_filter=""))
    if not task:
        raise VaultError("The vault's settings for Tasks say that this checkbox is no task.")
    return task
