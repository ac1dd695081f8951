"""Reads the tasks of a note. Code, comments and other people's quoted words hold none."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from brain.vault.markdown import daily, frontmatter, parse
from brain.vault.markdown.quotations import is_outside, is_quotation
from brain.vault.names import name_of
from brain.vault.obsidian import moment
from brain.vault.obsidian.tasks_plugin import TaskSettings
from brain.vault.tasks.fields import CHECKBOX, date_in, fields_in, time_in
from brain.vault.tasks.keys import key_of, told_apart
from brain.vault.tasks.task import Priority, Status, Task

DEFAULTS = TaskSettings()
_BOX = re.compile(r"\[.\][ \t]")
_CALLOUT = re.compile(r"[ \t>]*\[![^\]]+\]")
_COMMENT = re.compile(r"%%.*?(?:%%|\Z)", re.DOTALL)
_DAY_IN_NAME = re.compile(r"(?<!\d)(\d{4})(-?)(\d\d)\2(\d\d)(?!\d)")
_STATUSES = {"DONE": Status.DONE, "CANCELLED": Status.CANCELLED}
_PRIORITIES = {priority.value: priority for priority in Priority}


def tasks_in(note: str, settings: TaskSettings = DEFAULTS, path: str = "") -> list[Task]:
    """Return a note's tasks, by `vault.settings.tasks`. A vault may date them by the `path`."""
    if not _BOX.search(note):
        return []
    tasks = [
        task for number, line in _checkbox_lines(note) if (task := task_in(line, settings, number))
    ]
    tasks = told_apart(tasks, note)
    if settings.scheduled_by_name and (day := _day_in_name(path, settings)):
        return [t if t.day or t.start else t._replace(scheduled=day) for t in tasks]
    return tasks


def checkboxes_in(note: str, settings: TaskSettings = DEFAULTS, path: str = "") -> list[Task]:
    """Return a note's tasks, and its checkboxes that lack the global filter, as lists' items do."""
    tasks = {task.line: task for task in tasks_in(note, settings, path)}
    if not settings.global_filter:
        return list(tasks.values())
    return [tasks.get(box.line, box) for box in tasks_in(note, replace(settings, global_filter=""))]


def task_in(line: str, settings: TaskSettings = DEFAULTS, number: int = 1) -> Task | None:
    """Read one line, whatever stands around it."""
    if not (box := CHECKBOX.match(line)) or settings.global_filter not in line[box.end() :]:
        return None
    if (kind := settings.symbol(box["symbol"]).type) == "NON_TASK":
        return None
    values: dict[str, str] = {}
    words, done = [], box.end()
    for field in fields_in(line, done):
        # A board spells the day and the time apart.
        values[field.name] = f"{values.get(field.name, '')} {field.value}".lstrip()
        words += line[done : field.start].split()
        done = field.end
    words += line[done:].split()
    text = " ".join(words)
    if settings.global_filter:
        text = f" {text} ".replace(f" {settings.global_filter} ", " ").strip() or text
    status = _STATUSES.get(kind, Status.OPEN)
    tags = tuple(parse.tags(text)) if "#" in text else ()
    # With the filter, so that a task and a plain checkbox of the same words differ.
    words_key = settings.global_filter + text
    if not values:
        return Task(number, line, status, text, key_of(words_key, "", "", "", ""), tags=tags)
    reminder, _, rule = values.get("reminder", "").partition("🔁")
    due, scheduled, start = (values.get(name, "") for name in ("due", "scheduled", "start"))
    return Task(
        number,
        line,
        status,
        text,
        key_of(words_key, due, scheduled, start, reminder),
        due=date_in(due),
        scheduled=date_in(scheduled),
        start=date_in(start),
        completed=date_in(values.get("completion", "")),
        priority=_PRIORITIES.get(values.get("priority", "")),
        repeat=values.get("repeat") or rule.strip("\ufe0f ") or None,
        reminder=date_in(reminder),
        time=time_in(f"{reminder} {due} {scheduled}"),
        tags=tags,
    )


def _checkbox_lines(note: str) -> Iterator[tuple[int, str]]:
    """Yield each line that Obsidian shows with a checkbox, and its number."""
    body = frontmatter.split(note)[1]
    masked = _COMMENT.sub(lambda comment: parse.BLANK * len(comment[0]), parse.prose(body))
    number, done = note.count("\n", 0, len(note) - len(body)) + 1, 0
    foreign = None
    for box in _BOX.finditer(masked):
        start = body.rfind("\n", 0, box.start()) + 1
        found = CHECKBOX.match(body, start)
        if not found or found.start("symbol") != box.start() + 1:
            continue
        number, done = number + body.count("\n", done, start), start
        end = body.find("\n", start)
        line = body[start : end if end >= 0 else None].rstrip("\r")
        if is_quotation(line):
            foreign = set(_quoted_in_entries(note)) if foreign is None else foreign
            if number in foreign:
                continue
        yield number, line


def _quoted_in_entries(note: str) -> Iterator[int]:
    """Yield the numbers of the lines that entries quote. The owner's own callouts are left out."""
    head, blocks = daily.blocks(note)
    number = head.count("\n")
    for block in blocks:
        may_be_own, in_callout = not any(map(is_outside, daily.entries(block))), None
        for line in block.removesuffix("\n").split("\n"):
            number += 1
            if not is_quotation(line):
                in_callout = None
                continue
            if in_callout is None:
                in_callout = may_be_own and _CALLOUT.match(line) is not None
            if not in_callout:
                yield number


def _day_in_name(path: str, settings: TaskSettings) -> date | None:
    folders = tuple(f"{folder}/" for folder in settings.name_folders)
    if folders and not path.startswith(folders):
        return None
    name = name_of(path)
    if settings.name_format and (day := moment.read(settings.name_format, name)):
        return day
    return date_in(found.expand(r"\1-\3-\4")) if (found := _DAY_IN_NAME.search(name)) else None
