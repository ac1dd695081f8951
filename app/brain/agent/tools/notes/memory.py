"""Keeps the facts of several people apart in MEMORY.md, where each has a section."""

import re

from brain.agent.tools.base import ToolContext
from brain.owners import HOUSEHOLD, Household, Person
from brain.store.turns import CHAT
from brain.vault.errors import VaultError
from brain.vault.layout import MEMORY

SHARED = "household"
_HEADING = re.compile(r"(#{1,6})\s+(.*)")


def heading_for(context: ToolContext, path: str, heading: str) -> str:
    """Return the section to add to: the speaker's, in place of one that would be another's."""
    if not (household := _sharing(path)):
        return heading
    title = heading.strip("# ")
    if _is_named(household, title):
        return heading
    if _is_for_all(context, household):
        raise VaultError("Give the name of the person whose fact it is as `heading`, or Household.")
    return heading if title and household.me.is_admin else household.me.name


def check(context: ToolContext, path: str, before: str, after: str) -> None:
    """Refuse a change to another person's section."""
    if not (household := _sharing(path)) or _is_for_all(context, household):
        return
    for other in household.others:
        if _lines_of(household, other, before) != _lines_of(household, other, after):
            raise VaultError(
                f"That part of {MEMORY} is {other.name}'s. Put what {household.me.name} says under "
                f"`## {household.me.name}`, or under `## Household` if it holds for all."
            )


def _sharing(path: str) -> Household | None:
    return HOUSEHOLD.get() if path.lower() == MEMORY.lower() else None


def _is_for_all(context: ToolContext, household: Household) -> bool:
    """Whether this is the admin's unattended work. The nightly pass reads all entries."""
    return household.me.is_admin and bool(context.caller and context.caller.session != CHAT)


def _is_named(household: Household, title: str) -> bool:
    return title.casefold() == SHARED or any(each.is_called(title) for each in household.people)


def _lines_of(household: Household, person: Person, note: str) -> list[str]:
    """Return the lines of a person's sections. The admin's are also those that have no name."""
    lines, is_theirs, depth = [], person.is_admin, 6
    for line in filter(None, map(str.strip, note.splitlines())):
        if not (heading := _HEADING.fullmatch(line)):
            if is_theirs:
                lines.append(line)
            continue
        level, title = len(heading[1]), heading[2]
        if _is_named(household, title):
            is_theirs, depth = person.is_called(title), level
        elif level <= depth:
            is_theirs, depth = person.is_admin, 6
    return lines
