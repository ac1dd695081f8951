"""The tools that change notes."""

import posixpath
import re
from abc import abstractmethod
from typing import Any

from brain.agent.tools.base import Tool, ToolContext
from brain.agent.tools.policy import Effect
from brain.memory.core_cards import is_core
from brain.memory.upkeep import relinking
from brain.memory.usage import touch
from brain.vault.errors import VaultError
from brain.vault.instructions import is_instructions
from brain.vault.journal import Action
from brain.vault.layout import is_standing
from brain.vault.markdown import daily, edits, frontmatter
from brain.vault.schema import Schema

_CONFIGURATION = re.compile(r"schema\.json|\.claude/.*", re.I)


def _effect(context: ToolContext, paths: list[str], texts: list[str], *, only_adds: bool) -> Effect:
    """Return the effect of a change to these paths, given the note before and after."""
    if any(_CONFIGURATION.fullmatch(path) or is_instructions(path) for path in paths):
        return Effect.CONFIGURE
    if any(map(is_standing, paths)) or any(map(is_core, texts)):
        return Effect.REMEMBER
    changes = context.writer.journal.changes(context.writer.changeset)
    made_here = any(c.action is Action.CREATE and c.path == paths[0] for c in changes)
    return Effect.ADD if only_adds or made_here else Effect.REPLACE


class _NoteTool(Tool, frozen=True):
    path: str

    def _path(self, context: ToolContext) -> str:
        return context.vault.locate_note(self.path)


class _TextTool(_NoteTool, frozen=True):
    """Changes one note's text."""

    @abstractmethod
    def _changed(self, context: ToolContext, note: str) -> str: ...

    def _only_adds(self, note: str) -> bool:
        return True

    def effect(self, context: ToolContext) -> Effect:
        path = self._path(context)
        before = context.vault.peek(path)
        try:
            after = self._changed(context, before)
        except VaultError:
            # Running it will say what is wrong, unless an earlier call mends that first.
            after = before
        return _effect(context, [path], [before, after], only_adds=self._only_adds(before))

    def run(self, context: ToolContext) -> str:
        path = self._path(context)
        changed = context.writer.rewrite(path, lambda note: self._checked(context, note))
        return _report(context, "Changed" if changed else "Nothing to change in", path)

    def _checked(self, context: ToolContext, before: str) -> str:
        after = self._changed(context, before)
        if frontmatter.split(after)[0] != frontmatter.split(before)[0]:
            frontmatter.properties(after)
        if _is_daily(context, self._path(context)) and _owners_entries(after) != _owners_entries(
            before
        ):
            raise VaultError("Daily entries are the owner's record. Add to it with append_note.")
        return after


class WriteNote(_TextTool, frozen=True):
    """Create a note. Fails if it exists. Paths are relative to the vault."""

    name = "write_note"
    content: str

    def _changed(self, context: ToolContext, note: str) -> str:
        return self.content if self.content.endswith("\n") else f"{self.content}\n"

    def run(self, context: ToolContext) -> str:
        path = context.writer.create(self._path(context), self._checked(context, ""))
        return _report(context, "Created", path)


class EditNote(_TextTool, frozen=True):
    """Replace one passage of a note. `old` must occur exactly once."""

    name = "edit_note"
    old: str
    new: str

    def _changed(self, context: ToolContext, note: str) -> str:
        return edits.replace_passage(note, self.old, self.new)

    def _only_adds(self, note: str) -> bool:
        return False


class AppendNote(_TextTool, frozen=True):
    """Add text at the end of a note, or of the section `heading`, which is made if missing.

    There is no need to read the note first.
    """

    name = "append_note"
    text: str
    heading: str = ""

    def _changed(self, context: ToolContext, note: str) -> str:
        if not _is_daily(context, self._path(context)):
            return edits.append(note, self.text, self.heading)
        text = edits.append("", self.text, self.heading)
        entry = daily.format_entry(context.store.clock.local(), daily.AGENT_KIND, text)
        return daily.append(note, entry)

    def run(self, context: ToolContext) -> str:
        path = self._path(context)
        with context.writer.lock():
            if _is_daily(context, path) and context.vault.read_bytes(path) is None:
                now = context.store.clock.local()
                note = self._checked(context, context.vault.new_daily_note(path, now.time()))
                return _report(context, "Created", context.writer.create(path, note))
            return super().run(context)


class SetProperties(_TextTool, frozen=True):
    """Set frontmatter properties; null removes one. The others stay as they are."""

    name = "set_properties"
    properties: dict[str, Any]

    def _changed(self, context: ToolContext, note: str) -> str:
        return frontmatter.with_properties(note, self.properties)

    def _only_adds(self, note: str) -> bool:
        present = frontmatter.readable_properties(note)
        return all(_keeps(present.get(name), new) for name, new in self.properties.items())


class MoveNote(_NoteTool, frozen=True):
    """Move or rename a note. Links to it follow."""

    name = "move_note"
    to: str

    def _target(self, context: ToolContext) -> str:
        vault = context.vault
        is_note = self._path(context).endswith(".md")
        # The new name stays as it was typed, since it may differ from the old only in case.
        folder, name = posixpath.split(
            vault.locate(vault.with_suffix(self.to) if is_note else self.to)
        )
        return vault.locate(f"{vault.find(folder)}/{name}") if folder else name

    def effect(self, context: ToolContext) -> Effect:
        paths = [self._path(context), self._target(context)]
        return _effect(context, paths, [context.vault.peek(paths[0])], only_adds=False)

    def run(self, context: ToolContext) -> str:
        path, target = self._path(context), self._target(context)
        _spare_daily_notes(context, path, target)
        moved = relinking.move(context.index, context.writer, path, target)
        report = f"Moved to {moved.path}."
        if moved.relinked:
            report += f" Notes whose links were updated: {len(moved.relinked)}."
        if moved.left:
            report += f" Links could not be updated in: {', '.join(moved.left[:10])}."
        return report


class TrashNote(_NoteTool, frozen=True):
    """Put a note in the vault's trash."""

    name = "trash_note"

    def effect(self, context: ToolContext) -> Effect:
        path = self._path(context)
        return _effect(context, [path], [context.vault.peek(path)], only_adds=False)

    def run(self, context: ToolContext) -> str:
        _spare_daily_notes(context, self._path(context))
        return f"Moved to {context.writer.trash(self._path(context))}."


TOOLS: list[type[Tool]] = [WriteNote, EditNote, AppendNote, SetProperties, MoveNote, TrashNote]


def _keeps(old: object, new: object) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        return all(item in new for item in old)
    return old is None or old == new


def _is_daily(context: ToolContext, path: str) -> bool:
    return context.vault.day_of(path) is not None


def _owners_entries(note: str) -> list[daily.DailyEntry]:
    return [entry for entry in daily.entries(note) if entry.kind != daily.AGENT_KIND]


def _spare_daily_notes(context: ToolContext, *paths: str) -> None:
    if any(_is_daily(context, path) for path in paths):
        raise VaultError("Daily notes are the owner's record, and stay where they are.")


def _report(context: ToolContext, verb: str, path: str) -> str:
    """Say what was done, and what a card lacks. A flawed card is better than a lost thought."""
    vault = context.vault
    touch(context.store, [path], context.store.clock.now())
    try:
        problems = Schema.of(vault).problems(frontmatter.readable_properties(vault.peek(path)))
    except VaultError as error:
        return f"{verb} {path}. {error}"
    return f"{verb} {path}." + (f" Mend this card: {'; '.join(problems)}." if problems else "")
