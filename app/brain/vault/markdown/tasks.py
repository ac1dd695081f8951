"""Finds the checkboxes of a note, as Obsidian shows them. Code and comments hold none."""

import re
from typing import NamedTuple

from brain.vault.markdown import frontmatter, parse
from brain.vault.markdown.quotations import is_quotation

_TASK = re.compile(r"[ \t>]*(?:[-*+]|\d+[.)])[ \t]+\[([ xX/])\][ \t]+(?=\S)")
_CALLOUT = re.compile(r"[ \t>]*\[![^\]]+\]")
_COMMENT = re.compile(r"%%.*?(?:%%|\Z)", re.DOTALL)
_DUE = re.compile(r"📅 *(\d{4}-\d\d-\d\d)")


class Task(NamedTuple):
    text: str
    is_done: bool
    due: str | None


def tasks_in(note: str) -> list[Task]:
    """Return the tasks in lists and callouts. One in a quotation is somebody else's."""
    body = frontmatter.split(note)[1]
    masked = _COMMENT.sub(lambda comment: parse.BLANK * len(comment[0]), parse.prose(body))
    tasks, start, in_callout = [], 0, False
    for line in masked.split("\n"):
        quoted = is_quotation(line)
        in_callout = quoted and (in_callout or _CALLOUT.match(line) is not None)
        if (found := _TASK.match(line)) and (in_callout or not quoted):
            text = body[start + found.end() : start + len(line)].partition("\n")[0].strip()
            due = _DUE.search(text)
            tasks.append(Task(text, found[1] in "xX", due[1] if due else None))
        start += len(line) + 1
    return tasks
