"""Fills in one of the owner's templates for a note that the agent creates."""

import re

from brain.agent.tools.base import ToolContext
from brain.memory.conventions.survey import Survey
from brain.vault.errors import VaultError
from brain.vault.names import fold, name_of
from brain.vault.obsidian.templates import NewNote

MAX_NAMED, NAME_MAX_CHARS = 60, 48
_PLAIN_PATH = re.compile(r"[^'`$(){};=+!%~]*")


def filled(context: ToolContext, name: str, path: str) -> str:
    """Return what the template of this name or path gives for a new note, less Templater's code."""
    vault, outside = context.vault, context.outside_text
    if not context.is_index_kept:
        context.index.refresh()
    known = [each for each in Survey(context.index).templates if not outside.was_sent(each)]
    wanted = fold(name.strip("[]/ ").removesuffix(".md"))
    fitting = [each for each in known if f"/{fold(each[:-3])}".endswith(f"/{wanted}")]
    if not fitting:
        names = [name_of(each) for each in known if not outside.is_in_name(each)]
        listed = ", ".join(each for each in names[:MAX_NAMED] if len(each) <= NAME_MAX_CHARS)
        raise VaultError(f"There is no template {name}. The vault has: {listed or 'none'}.")
    note = NewNote(vault.settings, path, context.store.clock.local())
    return note.fill(vault.peek(min(fitting, key=len)), keep_code=False)


def trusted(context: ToolContext, name: str, path: str) -> str:
    """Return the filled template, whose queries may stay live. A path could act within one."""
    return filled(context, name, path if _PLAIN_PATH.fullmatch(path) else "Name.md")
