"""The tools that change notes."""

import re
import time
from abc import abstractmethod
from typing import Any

from brain.agent.policy import Act
from brain.agent.tools.base import Desk, Tool
from brain.memory import relinking
from brain.memory.core import is_core
from brain.memory.touches import touch
from brain.vault import daily, edits, frontmatter
from brain.vault.instructions import is_instructions
from brain.vault.journal import Action
from brain.vault.layout import VaultError
from brain.vault.schema import Schema

_CONFIGURATION = re.compile(r"schema\.json|\.claude/.*", re.I)
_STANDING = re.compile(r"memory\.md|goals/.*", re.I)


def _act(desk: Desk, paths: list[str], texts: list[str], *, only_adds: bool) -> Act:
    """The row for a change to these paths, whose note reads like `texts` before and after."""
    if any(_CONFIGURATION.fullmatch(path) or is_instructions(path) for path in paths):
        return Act.CONFIGURE
    if any(map(_STANDING.fullmatch, paths)) or any(map(is_core, texts)):
        return Act.REMEMBER
    changes = desk.writer.journal.changes(desk.writer.changeset)
    made_here = any(c.action is Action.CREATE and c.path == paths[0] for c in changes)
    return Act.ADD if only_adds or made_here else Act.REPLACE


class _NoteTool(Tool, frozen=True):
    path: str

    def _path(self, desk: Desk) -> str:
        return desk.home.vault.locate_note(self.path)


class _TextTool(_NoteTool, frozen=True):
    """Changes one note's text."""

    @abstractmethod
    def _changed(self, desk: Desk, note: str) -> str: ...

    def _only_adds(self, note: str) -> bool:
        return True

    def act(self, desk: Desk) -> Act:
        path = self._path(desk)
        before = desk.home.vault.peek(path)
        try:
            after = self._changed(desk, before)
        except VaultError:
            # Running it will say what is wrong, unless an earlier call mends that first.
            after = before
        return _act(desk, [path], [before, after], only_adds=self._only_adds(before))

    def run(self, desk: Desk) -> str:
        path = self._path(desk)
        changed = desk.writer.rewrite(path, lambda note: self._checked(desk, note))
        return _report(desk, "Changed" if changed else "Nothing to change in", path)

    def _checked(self, desk: Desk, before: str) -> str:
        after = self._changed(desk, before)
        if frontmatter.split(after)[0] != frontmatter.split(before)[0]:
            frontmatter.properties(after)
        if _is_daily(desk, self._path(desk)) and _owners_entries(after) != _owners_entries(before):
            raise VaultError("Daily entries are the owner's record. Add to it with append_note.")
        return after


class WriteNote(_TextTool, frozen=True):
    """Create a note. Fails if it exists. Paths are relative to the vault."""

    name = "write_note"
    content: str

    def _changed(self, desk: Desk, note: str) -> str:
        return self.content if self.content.endswith("\n") else f"{self.content}\n"

    def run(self, desk: Desk) -> str:
        path = desk.writer.create(self._path(desk), self._checked(desk, ""))
        return _report(desk, "Created", path)


class EditNote(_TextTool, frozen=True):
    """Replace one passage of a note. `old` must occur exactly once."""

    name = "edit_note"
    old: str
    new: str

    def _changed(self, desk: Desk, note: str) -> str:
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

    def _changed(self, desk: Desk, note: str) -> str:
        if not _is_daily(desk, self._path(desk)):
            return edits.append(note, self.text, self.heading)
        text = edits.append("", self.text, self.heading)
        entry = daily.format_entry(desk.home.local(time.time()), daily.AGENT_KIND, text)
        return daily.with_entry(note, None, entry)

    def run(self, desk: Desk) -> str:
        path = self._path(desk)
        with desk.writer.lock():
            if _is_daily(desk, path) and desk.home.vault.read_bytes(path) is None:
                now = desk.home.local(time.time())
                note = self._checked(desk, desk.home.vault.new_daily_note(path, now.time()))
                return _report(desk, "Created", desk.writer.create(path, note))
            return super().run(desk)


class SetProperties(_TextTool, frozen=True):
    """Set frontmatter properties; null removes one. The others stay as they are."""

    name = "set_properties"
    properties: dict[str, Any]

    def _changed(self, desk: Desk, note: str) -> str:
        return frontmatter.with_properties(note, self.properties)

    def _only_adds(self, note: str) -> bool:
        present = frontmatter.readable_properties(note)
        return all(_keeps(present.get(name), new) for name, new in self.properties.items())


class MoveNote(_NoteTool, frozen=True):
    """Move or rename a note. Links to it follow."""

    name = "move_note"
    to: str

    def _target(self, desk: Desk) -> str:
        vault = desk.home.vault
        return (vault.locate_note if self._path(desk).endswith(".md") else vault.locate)(self.to)

    def act(self, desk: Desk) -> Act:
        paths = [self._path(desk), self._target(desk)]
        return _act(desk, paths, [desk.home.vault.peek(paths[0])], only_adds=False)

    def run(self, desk: Desk) -> str:
        path, target = self._path(desk), self._target(desk)
        _spare_daily_notes(desk, path, target)
        moved = relinking.move(desk.home, desk.writer, path, target)
        report = f"Moved to {moved.path}."
        if moved.relinked:
            report += f" Notes whose links were updated: {len(moved.relinked)}."
        if moved.left:
            report += f" Links could not be updated in: {', '.join(moved.left[:10])}."
        return report


class TrashNote(_NoteTool, frozen=True):
    """Put a note in the vault's trash."""

    name = "trash_note"

    def act(self, desk: Desk) -> Act:
        path = self._path(desk)
        return _act(desk, [path], [desk.home.vault.peek(path)], only_adds=False)

    def run(self, desk: Desk) -> str:
        _spare_daily_notes(desk, self._path(desk))
        return f"Moved to {desk.writer.trash(self._path(desk))}."


TOOLS: list[type[Tool]] = [WriteNote, EditNote, AppendNote, SetProperties, MoveNote, TrashNote]


def _keeps(old: object, new: object) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        return all(item in new for item in old)
    return old is None or old == new


def _is_daily(desk: Desk, path: str) -> bool:
    return desk.home.vault.day_of(path) is not None


def _owners_entries(note: str) -> list[daily.Entry]:
    return [entry for entry in daily.entries(note) if entry.kind != daily.AGENT_KIND]


def _spare_daily_notes(desk: Desk, *paths: str) -> None:
    if any(_is_daily(desk, path) for path in paths):
        raise VaultError("Daily notes are the owner's record, and stay where they are.")


def _report(desk: Desk, verb: str, path: str) -> str:
    """The change is made either way: a flawed card is better than a lost thought."""
    vault = desk.home.vault
    touch(desk.home.store, [path], time.time())
    try:
        problems = Schema.of(vault).problems(frontmatter.readable_properties(vault.peek(path)))
    except VaultError as error:
        return f"{verb} {path}. {error}"
    return f"{verb} {path}." + (f" Mend this card: {'; '.join(problems)}." if problems else "")
