"""Words the result of a write: what stands around it, and what the model should mend."""

import re
from collections.abc import Iterator
from itertools import takewhile

from brain.agent.tools.base import Confirmation, ToolContext
from brain.memory.index import views
from brain.memory.index.columns import NoteKind
from brain.text import shorten
from brain.vault.errors import VaultError
from brain.vault.markdown import frontmatter
from brain.vault.names import fold, name_of
from brain.vault.schema import Schema

DEFUSED = (
    "A remote image, a frame or plugin code in it was defused. Only if the owner asked for it,"
    " put it back with edit_note and `live`."
)
LINE_MAX_CHARS, LINES_BEFORE, LINES_AFTER, MAX_CHANGED = 100, 2, 1, 4
_HEADING, _ITEM = re.compile(r"#{1,6} "), re.compile(r"\s*([-*+]|\d+[.)]) .*\w")


def report(context: ToolContext, path: str, before: str | None, *, was_defused: bool) -> str:
    """Say what a write did to a note that read `before`, or is new.

    A flawed card is better than a lost thought, so a flaw is a remark and no error.
    """
    after = context.vault.peek(path)
    if after == before:
        return f"Nothing to change in {path}."
    remarks = [DEFUSED] if was_defused else []
    remarks += _flaws(context, before, after)
    if before is None and (twin := _namesake(context, path)):
        remarks.append(f"{twin} has this name too. If it is the same thing, keep only that one.")
    around: list[str] = []
    if before is not None and context.vault.day_of(path) is None:
        change = _Change(before, after)
        if change.repeats_an_item:
            remarks.append("The note had the same line already.")
        if _may_show(context, path):
            around = ["It now reads:", *change.excerpt()]
    done = " ".join([f"{'Created' if before is None else 'Changed'} {path}.", *remarks])
    text = "\n".join([done, *around])
    return text if remarks else Confirmation(text)


class _Change:
    """The lines between the first and the last that differ. Empty lines are left out."""

    def __init__(self, before: str, after: str) -> None:
        old, new = ([*filter(str.strip, text.splitlines())] for text in (before, after))
        start = _shared(old, new)
        tail = _shared(old[start:][::-1], new[start:][::-1])
        self._above, self._below = new[:start], new[len(new) - tail :]
        self._added, self._removed = new[start : len(new) - tail], old[start : len(old) - tail]

    @property
    def repeats_an_item(self) -> bool:
        """Whether it adds a list item that its section has."""
        near = (takewhile(_is_text, side) for side in (reversed(self._above), self._below))
        section = {line for side in near for line in side}
        return any(_ITEM.match(line) for line in section & {*takewhile(_is_text, self._added)})

    def excerpt(self) -> Iterator[str]:
        """Yield the change as a diff does, under its heading."""
        near = self._above[-LINES_BEFORE:]
        if all(map(_is_text, near + self._added[:1])):
            heading = next(filter(_HEADING.match, reversed(self._above)), None)
            near = [f"{heading} (…)", *near] if heading else near
        parts = (" ", near), ("-", self._removed), ("+", self._added)
        for mark, lines in (*parts, (" ", self._below[:LINES_AFTER])):
            yield from (f"{mark} {shorten(line, LINE_MAX_CHARS)}" for line in lines[:MAX_CHANGED])
            if len(lines) > MAX_CHANGED:
                yield f"{mark} …"


def _shared(old: list[str], new: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))


def _is_text(line: str) -> bool:
    return not _HEADING.match(line)


def _flaws(context: ToolContext, before: str | None, after: str) -> list[str]:
    """Return what the card has come to lack. What it lacked before is the owner's affair."""
    try:
        schema = Schema.of(context.vault)
    except VaultError as error:
        return [str(error)]
    old, new = (schema.problems(frontmatter.readable_properties(n)) for n in (before or "", after))
    problems = [problem for problem in new if problem not in old]
    return [f"Mend this card: {'; '.join(problems)}."] if problems else []


def _namesake(context: ToolContext, path: str) -> str | None:
    """Return another card whose name or alias is that of this new one."""
    name = fold(name_of(path))
    aliased = views.properties(context.index, "key IN ('aliases', 'alias')", refresh=False)
    named = context.index.rows(
        "SELECT path FROM notes WHERE name = ? AND +kind = ?", name, NoteKind.NOTE, refresh=False
    )
    found = [row["path"] for row in named] + [p.path for p in aliased if fold(str(p.value)) == name]
    # The index may be a moment behind, and an earlier call may have moved that card.
    twins = (each for each in found if each != path and context.vault.peek(each))
    return next((each for each in twins if _may_show(context, each)), None)


def _may_show(context: ToolContext, path: str) -> bool:
    """Whether the note's lines can be shown without making a clean conversation mixed."""
    caller = context.caller
    return not caller or caller.may_see_quotes or not context.outside_text.is_in_file(path)
