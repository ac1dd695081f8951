"""Takes from one note its rows for the tables `properties`, `tags`, `links`, `tasks` and `entries`.

A row is a plain tuple in the order of `index.sql`, less its path and place. Its last value says
whether it comes from outside text.
"""

import math
import re
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from itertools import accumulate
from typing import Any

from brain.vault.markdown import daily, parse
from brain.vault.markdown.fields import fields_in
from brain.vault.markdown.links import Link
from brain.vault.markdown.quotations import has_quotation, is_outside
from brain.vault.names import fold
from brain.vault.tasks import Task
from brain.vault.tasks.fields import has_unreadable_date

Record = tuple[Any, ...]
# Of a longer line, a link keeps this much on each side.
CONTEXT_CHARS = 150
TAG_KEYS = ("tags", "tag")
_DAY_LINK = re.compile(r"\[\[(?:[^\[\]|]*/)?(\d{4}-\d\d-\d\d)(?:\|[^\[\]]*)?\]\]")
_TOP_KEY = re.compile(r"""^["']?([^\s#"'-][^:\n]*?)["']? *:(?!\S)""", re.MULTILINE)
_TAG_IN_LIST = re.compile(r"[^\s,#]+")
_QUOTE_MARK = re.compile(r"[ \t]*>")


class Records:
    """Reads the rows of one note. `masked` is `prose(body)`, and offsets count from the note."""

    def __init__(self, note: str, body: str, masked: str, *, was_sent: bool, is_dated: bool):
        self._note, self._body, self._masked, self._was_sent = note, body, masked, was_sent
        self._body_start = len(note) - len(body)
        self._entries = daily.entries(body) if is_dated else []
        self._entry_starts = [self._body_start + s for s in daily.starts(body)] if is_dated else []

    def properties(self, written: Mapping[str, Any]) -> list[Record]:
        rows: list[Record] = [
            (key, value, None, self._was_sent)
            for name, nested in written.items()
            for key, value in flattened(fold(name), nested)
        ]
        for field in fields_in(self._body, self._masked):
            line = self._line_at(self._body_start + field.start)
            place = line, self._is_outside(line)
            rows += [(fold(field.key), _typed(value), *place) for value in field.values]
        return rows

    def tags(self, written: Mapping[str, Any]) -> list[Record]:
        """Return each tag once. It is the owner's if any of its places is."""
        declared = (
            str(value)
            for name, nested in written.items()
            if name.lower() in TAG_KEYS
            for key, value in flattened("", nested)
            if not key
        )
        outside = dict.fromkeys(_TAG_IN_LIST.findall(fold(" ".join(declared))), self._was_sent)
        for start, tag in parse.placed_tags(self._masked):
            if outside.get(tag := fold(tag), True):
                outside[tag] = self._is_outside(self._line_at(self._body_start + start))
        return [(tag, quoted) for tag, quoted in outside.items() if not tag.isdecimal()]

    def links(self, links: Sequence[Link]) -> list[Record]:
        note, rows = self._note, []
        keys = list(_TOP_KEY.finditer(note, 0, self._body_start)) if links else []
        key_starts = [key.start() for key in keys]
        for link in links:
            line = self._line_at(link.start)
            start, end = self._line_starts[line - 1], self._line_starts[line] - 1
            if end - start > 2 * CONTEXT_CHARS:
                start = max(start, link.start - CONTEXT_CHARS)
                end = min(end, link.end + CONTEXT_CHARS)
            above = bisect(key_starts, link.start) if link.start < self._body_start else 0
            key = fold(keys[above - 1][1]) if above else None
            text, outside = note[start:end].strip(), self._is_outside(line)
            rows.append((link.target, line, text, link.label, link.is_embed, key, outside))
        return rows

    def tasks(self, tasks: Sequence[Task], headings: Sequence[parse.Heading]) -> list[Record]:
        if not tasks:
            return []
        lines = [self._line_at(self._body_start + heading.start) for heading in headings]
        titles = [None, *(heading.title for heading in headings)]
        return [
            (
                *(task.line, task.source, task.status, task.text),
                *map(_iso, (task.due, task.scheduled, task.start, task.completed)),
                *(task.priority, task.repeat, _iso(task.reminder)),
                None if task.time is None else f"{task.time:%H:%M}",
                " ".join(task.tags),
                _iso(task.day),
                titles[bisect(lines, task.line)],
                task.key,
                has_unreadable_date(task.source),
                self._is_outside(task.line),
            )
            for task in tasks
        ]

    def entries(self, day: date | None) -> list[Record]:
        return [
            (
                *(
                    _iso(day),
                    entry.time,
                    entry.kind,
                    _author(entry),
                    entry.person or None,
                    entry.text,
                    self._line_at(start),
                ),
                is_outside(entry) or has_quotation(entry.text),
            )
            for entry, start in zip(self._entries, self._entry_starts, strict=True)
        ]

    @cached_property
    def _line_starts(self) -> list[int]:
        """Where each line starts, and where one more would."""
        return [0, *accumulate([len(line) + 1 for line in self._note.split("\n")])]

    def _line_at(self, offset: int) -> int:
        return bisect(self._line_starts, offset)

    def _is_outside(self, line: int) -> bool:
        start = self._line_starts[line - 1]
        if self._was_sent or _QUOTE_MARK.match(self._note, start):
            return True
        entry = bisect(self._entry_starts, start)
        return entry > 0 and is_outside(self._entries[entry - 1])


def flattened(key: str, value: object) -> Iterator[tuple[str, object]]:
    """Yield each item of a list, and each nested value under a key with dots. None is empty."""
    if isinstance(value, list):
        for item in value:
            yield from flattened(key, item)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from flattened(f"{key}.{fold(str(name))}", item)
    elif value is not None and (typed := _typed(value)) != "":
        yield key, typed


def _typed(value: object) -> object:
    """Return a value as SQLite can hold it. A link to a day is that day."""
    if isinstance(value, str):
        day = _DAY_LINK.fullmatch(value) if value.startswith("[[") else None
        return day[1] if day else value.strip()
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if isinstance(value, int) and abs(value) < 2**63 else str(value)


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _author(entry: daily.DailyEntry) -> str:
    if is_outside(entry):
        return "outside"
    return "agent" if entry.kind == daily.AGENT_KIND else "owner"
