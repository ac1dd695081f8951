"""Gives each task a key, by which it is found again in its note after its line has moved.

A key is a digest of the task's words, then one of its dates. So it outlasts a tick, and the next
one of a repeating task has another. Tasks that are alike in both get a third, of where they stand.
If that is no longer as it was, none of them is found: to guess might tick the wrong one.
"""

import zlib
from collections import Counter
from collections.abc import Sequence

from brain.vault.tasks.task import Task

DIGEST_CHARS = 8
PATTERN = r"[0-9a-f]{14}(?:[0-9a-f]{6})?"


def digest(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def key_of(words: str, *dates: str) -> str:
    return digest(words) + digest("|".join(dates))[:6]


def told_apart(tasks: list[Task], note: str) -> list[Task]:
    """Lengthen the keys that several of a note's tasks share."""
    shared = Counter(task.key for task in tasks)
    if len(shared) == len(tasks):
        return tasks
    places = _places(tasks, note)
    totals, seen, apart = Counter(places), Counter[str](), []
    for task, place in zip(tasks, places, strict=True):
        seen[place] += 1
        suffix = digest(f"{place} {seen[place]}/{totals[place]}")[:6]
        apart.append(task._replace(key=task.key + suffix) if shared[task.key] > 1 else task)
    return apart


def _places(tasks: Sequence[Task], note: str) -> list[str]:
    """Return each task's key, the heading that it is under, and the task that it is a step of."""
    lines, places, heading, done = note.split("\n"), [], "", 0
    parents: list[Task] = []
    for task in tasks:
        if headings := [line for line in lines[done : task.line] if line.startswith("#")]:
            heading, parents = headings[-1].strip(), []
        done = task.line
        while parents and _margin_width(parents[-1].source) >= _margin_width(task.source):
            parents.pop()
        places.append(f"{task.key} {heading} {parents[-1].key if parents else ''}")
        parents.append(task)
    return places


def _margin_width(line: str) -> int:
    """Return how far a line is indented, counting its quote marks."""
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip("> "))
