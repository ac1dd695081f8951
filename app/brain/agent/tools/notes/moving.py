"""The tools that move a note, or put it in the trash."""

import posixpath
from pathlib import PurePosixPath

from brain.agent.tools.base import Confirmation, ToolContext
from brain.agent.tools.notes import effects
from brain.agent.tools.notes.base import NoteTool, is_daily
from brain.agent.tools.policy import Effect
from brain.memory.upkeep import relinking
from brain.text import code
from brain.vault.errors import VaultError
from brain.vault.markdown import active


class MoveNote(NoteTool, frozen=True):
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
        path, target = self._path(context), self._target(context)
        effect = effects.of_removal(context, path, target)
        # Text that does nothing in one kind of file may act in another.
        old, new = (PurePosixPath(each).suffix.lower() for each in (path, target))
        changes_kind = context.caller and old != new and new in active.RENDERED_SUFFIXES
        return Effect.ACTIVATE if changes_kind and effect is not Effect.CONFIGURE else effect

    def question(self, context: ToolContext) -> str:
        note, place = code(self._path(context)), code(self._target(context))
        return context.i18n.gettext("Move {note} to {place}", note=note, place=place)

    def run(self, context: ToolContext) -> str:
        path, target = self._path(context), self._target(context)
        _spare_daily_notes(context, path, target)
        return result_of(relinking.move(context.index, context.writer, path, target))


class TrashNote(NoteTool, frozen=True):
    """Put a note in the vault's trash."""

    name = "trash_note"

    def effect(self, context: ToolContext) -> Effect:
        return effects.of_removal(context, self._path(context), None)

    def question(self, context: ToolContext) -> str:
        return context.i18n.gettext("Put {note} in the trash", note=code(self._path(context)))

    def run(self, context: ToolContext) -> str:
        _spare_daily_notes(context, self._path(context))
        return Confirmation(f"Moved to {context.writer.trash(self._path(context))}.")


def result_of(moved: relinking.Moved) -> str:
    done = f"Moved to {moved.path}."
    if moved.relinked:
        done += f" Notes whose links were updated: {len(moved.relinked)}."
    if moved.left:
        return f"{done} Links could not be updated in: {', '.join(moved.left[:10])}."
    return Confirmation(done)


def _spare_daily_notes(context: ToolContext, *paths: str) -> None:
    if any(is_daily(context, path) for path in paths):
        raise VaultError("Daily notes are the owner's record, and stay where they are.")
