"""Finds a task by some of its words. It never guesses: in doubt it lists the candidates."""

import json
import re
from collections.abc import Iterable, Sequence

from brain.errors import BrainError
from brain.memory.index import views
from brain.memory.index.columns import AMONG, NoteKind
from brain.memory.index.database import Index
from brain.memory.index.views import NO_CONFLICT_COPY
from brain.schedule.task_finder import Found, TaskFinder, words_of
from brain.vault.names import fold, name_of
from brain.vault.tasks import Status

MAX_CANDIDATES, LINE_MAX_CHARS = 10, 200
STEM_CHARS = 4  # Words that start alike for this long are near enough to be listed.


class NoSuchTask(BrainError):
    """Some words name no task, or several. The message lists the `candidates`."""

    def __init__(self, problem: str, candidates: Sequence[Found], *, is_ambiguous: bool) -> None:
        self.candidates, self.is_ambiguous = candidates[:MAX_CANDIDATES], is_ambiguous
        lines = [f"{p}:{t.line} {t.source.strip()[:LINE_MAX_CHARS]}" for p, t in self.candidates]
        if (more := len(candidates) - MAX_CANDIDATES) > 0:
            lines.append(f"And {more} more.")
        super().__init__("\n".join([problem, *lines]))


def named(index: Index, words: str, note: str = "", *, is_open: bool = True) -> Found:
    """Return the one task that has all these words, by preference an open one, or a closed one.

    `note` narrows it to a path, or to `path:line`. Raises `NoSuchTask`.
    """
    if not (wanted := words_of(words)):
        raise BrainError("Give the task's words.")
    candidates = _in_note(index, note) if note else _anywhere(index, max(wanted, key=len))
    tasks = [(words_of(found.task.text), found) for found in candidates]

    def preferred(found: Iterable[Found]) -> list[Found]:
        return [each for each in found if (each.task.status is Status.OPEN) == is_open]

    exact = [found for own, found in tasks if own == wanted]
    partly = [found for own, found in tasks if set(wanted) <= set(own)]
    # If the very words are on a closed task, they may not mean a longer one that is open.
    fits = preferred(exact) or exact + preferred(partly) or partly
    if len(fits := _of_today(index, fits) or fits) == 1:
        return fits[0]
    if fits:
        fits.sort(key=lambda found: not preferred([found]))
        problem = f"Several tasks fit {words!r}. Give its `note` as path:line."
        raise NoSuchTask(problem, fits, is_ambiguous=True)
    stems = {word[:STEM_CHARS] for word in wanted}
    tasks = tasks if note else [(words_of(f.task.text), f) for f in _anywhere(index, *stems)]
    shared = [(len(stems & {word[:STEM_CHARS] for word in own}), found) for own, found in tasks]
    shared.sort(key=lambda each: -each[0])
    near = preferred(found for count, found in shared if note or count)
    hint = " These are the nearest:" if near else " If it is a list's item, give its `note`."
    raise NoSuchTask(f"No task fits {words!r}.{hint}", near, is_ambiguous=False)


def _of_today(index: Index, fits: list[Found]) -> list[Found]:
    """Of the copies of a habit or a repeating task, return today's."""
    if len({found.task.text for found in fits}) > 1:
        return []
    today = index.clock.today()
    daily = index.vault.daily_note(today)
    return [f for f in fits if f.path == daily or (f.task.completed or f.task.day) == today]


def note_meant(index: Index, name: str) -> str:
    """Return the path of a note that is given by its path, or by a name that it alone has."""
    path = index.vault.locate_note(name.strip("[]"))
    if "/" in path or (index.vault.root / path).exists():
        return path
    sql = "SELECT path FROM notes WHERE name = ? AND +kind = ? LIMIT 2"
    namesakes = index.rows(sql, fold(name_of(path)), NoteKind.NOTE)
    return namesakes[0]["path"] if len(namesakes) == 1 else path


def _in_note(index: Index, note: str) -> list[Found]:
    name, line = re.findall(r"(?s)^(.*?)(?::(\d{1,9}))?\Z", note)[0]
    path = note_meant(index, name)
    if not (index.vault.root / path).is_file():
        raise BrainError(f"There is no note at {path}.")
    return [f for f in TaskFinder(index).in_note(path) if not line or f.task.line == int(line)]


def _anywhere(index: Index, *pieces: str) -> list[Found]:
    """Return the tasks that hold one of these pieces of words, but none of a file that was sent."""
    # Making a `Task` of each row, or folding each by itself, would take longer than all the rest.
    texts = index.rows("SELECT group_concat(text, char(10)) FROM tasks")[0][0] or ""
    holds = re.compile("|".join(map(re.escape, pieces))).search
    pairs = zip(texts.split("\n"), fold(texts).split("\n"), strict=True)
    fits = [text for text, folded in pairs if holds(folded)]
    among = f"text {AMONG} AND {NO_CONFLICT_COPY} ORDER BY path, line"
    rows = views.tasks(index, among, json.dumps(fits), refresh=False)
    return [
        Found(r.path, r.task) for r in rows if not (r.outside and index.vault.is_attachment(r.path))
    ]
