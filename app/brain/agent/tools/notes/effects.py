"""Decides which row of the gate's table a change to a note falls in, from the change itself."""

import re
from collections import Counter
from collections.abc import Sequence

from brain.agent.tools.base import ToolContext
from brain.agent.tools.policy import Effect
from brain.memory.core_cards import core_cards, is_core
from brain.vault.instructions import is_instructions
from brain.vault.journal import Action
from brain.vault.layout import MEMORY, WEEKLY_GOALS, is_standing
from brain.vault.markdown import frontmatter
from brain.vault.markdown.links import links_in
from brain.vault.names import fold, name_of
from brain.vault.tasks.fields import CHECKBOX, DATE, fields_in

_CONFIGURATION = re.compile(r"schema\.json|\.claude/.*", re.IGNORECASE)


def is_configuration(path: str) -> bool:
    return bool(_CONFIGURATION.fullmatch(path)) or is_instructions(path)


def of_edit(context: ToolContext, path: str, before: str, after: str, only_adds: bool) -> Effect:
    """Return the effect of changing a note's text. `only_adds` is the tool's own word for it."""
    if is_configuration(path):
        return Effect.CONFIGURE
    old, new = _lines(before), _lines(after)
    is_tick = old != new and list(map(_unticked, old)) == list(map(_unticked, new))
    same_properties = frontmatter.split(before)[0] == frontmatter.split(after)[0]
    only_adds = only_adds or (before != after and same_properties and _holds(new, old))
    is_memory = path.lower() == MEMORY.lower()
    if is_memory or is_standing(path) or is_core(before) or is_core(after):
        if is_memory or not same_properties:
            return Effect.REMEMBER
        if only_adds and _are_tasks(list(Counter(new) - Counter(old))):
            return Effect.GOAL_TASK
        if not is_tick:
            return Effect.REMEMBER
    elif only_adds or _was_made_here(context, path):
        return Effect.ADD
    if is_tick:
        return Effect.OWN_TICK if context.caller and context.caller.owner_text else Effect.TICK
    return Effect.REPLACE


def of_removal(context: ToolContext, path: str, target: str | None) -> Effect:
    """Return the effect of moving a note to `target` or, without one, to the trash."""
    paths = [path, target] if target else [path]
    if any(map(is_configuration, paths)):
        return Effect.CONFIGURE
    if any(map(is_standing, paths)) or is_core(context.vault.peek(path)):
        return Effect.REMEMBER
    # Links follow a move, so the new name would be written into what every conversation is told.
    if target and _is_linked_from_brief(context, path):
        return Effect.REMEMBER
    if _was_made_here(context, path):
        return Effect.ADD
    return Effect.REPLACE if target else Effect.TRASH


def _is_linked_from_brief(context: ToolContext, path: str) -> bool:
    notes = map(context.vault.peek, [MEMORY, WEEKLY_GOALS, *core_cards(context.index)])
    names = {fold(name_of(link.target)) for note in notes for link in links_in(note)}
    return fold(name_of(path)) in names


def _was_made_here(context: ToolContext, path: str) -> bool:
    changes = context.writer.journal.changes(context.writer.changeset)
    return any(change.action is Action.CREATE and change.path == path for change in changes)


def _lines(note: str) -> list[str]:
    return [line.rstrip() for line in note.splitlines() if line.strip()]


def _unticked(line: str) -> str:
    """Return a line without its checkbox's symbol and the day on which it was done."""
    if not (box := CHECKBOX.match(line)):
        return line
    for field in reversed(fields_in(line, box.end())):
        if field.name == "completion" and DATE.fullmatch(field.value):
            line = line[: field.start].rstrip() + line[field.end :]
    return line[: box.start("symbol")] + line[box.end("symbol") :]


def _are_tasks(lines: Sequence[str]) -> bool:
    """Whether these lines are tasks, with nothing but headings among them."""
    tasks = [line for line in lines if not re.match("#+ ", line)]
    return bool(tasks) and all(map(CHECKBOX.match, tasks))


def _holds(lines: Sequence[str], wanted: Sequence[str]) -> bool:
    rest = iter(lines)
    return all(line in rest for line in wanted)
