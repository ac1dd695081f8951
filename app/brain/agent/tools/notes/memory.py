"""Keeps the facts of several people apart in MEMORY.md, where each has a section."""

import re

from brain.agent.tools.base import ToolContext
from brain.owners import HOUSEHOLD, Household, Person
from brain.store.turns import CHAT
from brain.vault.errors import VaultError
from brain.vault.layout import MEMORY

SHARED = "household"
_HEADING = re.compile(r"(#{1,6})\s+(.*)")


def heading_for(path: str, heading: str) -> str:
    """Return the section to add to: the speaker's, in place of one that would be another's."""
    if not (household := _sharing(path)):
        return heading
    title = heading.strip("# ")
    is_named = title.casefold() == SHARED or any(p.is_called(title) for p in household.people)
    return heading if is_named or (title and household.me.is_admin) else household.me.name


def check(context: ToolContext, path: str, before: str, after: str) -> None:
    """Refuse a change to another person's section."""
    household, caller = _sharing(path), context.caller
    # The nightly pass works for the admin, but reads everybody's entries.
    if not household or not caller or (caller.session != CHAT and household.me.is_admin):
        return
    for other in household.others:
        if _lines_of(household, other, before) != _lines_of(household, other, after):
            raise VaultError(
                f"That part of {MEMORY} is {other.name}'s. Put what {household.me.name} says under "
                f"`## {household.me.name}`, or under `## Household` if it holds for all."
            )


def _sharing(path: str) -> Household | None:
    return HOUSEHOLD.get() if path.lower() == MEMORY.lower() else None


def _lines_of(household: Household, person: Person, note: str) -> list[str]:
    """Return the lines of a person's sections. The admin's are also those that have no name."""
    lines, is_theirs, depth = [], person.is_admin, 6
    for line in filter(None, map(str.strip, note.splitlines())):
        if not (heading := _HEADING.fullmatch(line)):
            lines += [line] * is_theirs
            continue
        level, title = len(heading[1]), heading[2]
        if title.casefold() == SHARED or any(p.is_called(title) for p in household.people):
            is_theirs, depth = person.is_called(title), level
        elif level <= depth:
            is_theirs, depth = person.is_admin, 6
    return lines
