"""The tools that change notes."""

import json
import posixpath
from abc import abstractmethod
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from brain.agent.tools import note_effects, web_rules
from brain.agent.tools.base import Confirmation, Tool, ToolContext, excerpt
from brain.agent.tools.notes import memory, templates
from brain.agent.tools.notes.report import report
from brain.agent.tools.policy import Effect
from brain.memory.upkeep import relinking
from brain.memory.usage import touch
from brain.text import code
from brain.vault.errors import VaultError
from brain.vault.markdown import active, daily, edits, frontmatter
from brain.vault.obsidian import from_template


class _NoteTool(Tool, frozen=True):
    returns_outside_text = False
    path: str

    def subject(self, context: ToolContext) -> str:
        return self._path(context)

    def _path(self, context: ToolContext) -> str:
        return context.vault.locate_note(self.path)


class _TextTool(_NoteTool, frozen=True):
    """Changes one note's text. What would act when the note is opened is defused."""

    @abstractmethod
    def _changed(self, context: ToolContext, note: str) -> str: ...

    def _only_adds(self, note: str) -> bool:
        return True

    def _asks_for_live(self) -> bool:
        return False

    def _owners_text(self, context: ToolContext, path: str) -> str:
        """Return what the change copies from a note of the owner's, such as a template."""
        return ""

    def effect(self, context: ToolContext) -> Effect:
        path = self._path(context)
        before = context.vault.peek(path)
        try:
            after = self._changed(context, before)
        except VaultError:
            # Running it will say what is wrong, unless an earlier call mends that first.
            after = before
        effect = note_effects.of_edit(context, path, before, after, self._only_adds(before))
        if effect is not Effect.CONFIGURE and self._must_stay_live(context, path, before, after):
            return Effect.ACTIVATE
        return effect

    def run(self, context: ToolContext) -> str:
        path = self._path(context)
        with context.writer.lock():
            before = context.vault.peek(path)
            context.writer.rewrite(path, lambda note: self._checked(context, path, note))
            return self._report(context, path, before)

    def _checked(self, context: ToolContext, path: str, before: str) -> str:
        after = self._changed(context, before)
        is_approved = context.caller and context.caller.is_approved
        if not (is_approved and self._must_stay_live(context, path, before, after)):
            after = self._defused(context, path, before, after)
        if frontmatter.split(after)[0] != frontmatter.split(before)[0]:
            frontmatter.properties(after)
        if _is_daily(context, path) and _owners_entries(after) != _owners_entries(before):
            raise VaultError("Daily entries are the owner's record. Add to it with append_note.")
        memory.check(context, path, before, after)
        return after

    def _defused(self, context: ToolContext, path: str, before: str, after: str) -> str:
        """Defuse what is new in the whole note, since a part may be built by several edits."""
        if not context.caller or note_effects.is_configuration(path):
            return after
        given, old = context.caller.owner_text, {part.text for part in active.parts_of(before)}
        addresses = web_rules.urls_in(given)
        with suppress(VaultError):
            old.update(part.text for part in active.parts_of(self._owners_text(context, path)))

        def may_stay(part: active.Part) -> bool:
            if part.address:
                return part.text in old or part.address.rstrip("/") in addresses
            return part.text in old or part.text in given

        return active.defuse(after, may_stay)

    def _must_stay_live(self, context: ToolContext, path: str, before: str, after: str) -> bool:
        """Whether the change has an active part that cannot be defused, or should not be."""
        if not context.caller:
            return False
        defused = self._defused(context, path, before, after)
        if active.encoded_parts(path, defused) - active.encoded_parts(path, before):
            return True
        if defused == after:
            return False
        # To defuse a change to the owner's own block would break that block.
        old, new = ({part.text for part in active.parts_of(note)} for note in (before, after))
        return self._asks_for_live() or not old <= new or not path.lower().endswith(".md")

    def _report(self, context: ToolContext, path: str, before: str, *, is_new: bool = False) -> str:
        touch(context.store, [path], context.store.clock.now())
        was_defused = False
        with suppress(VaultError):
            wanted, written = self._changed(context, before), context.vault.peek(path)
            was_defused = len(active.parts_of(written)) < len(active.parts_of(wanted))
        return report(context, path, None if is_new else before, was_defused=was_defused)


class WriteNote(_TextTool, frozen=True):
    """Create a note. Fails if it exists. Paths are relative to the vault."""

    name = "write_note"
    content: str
    template: str = ""

    def _owners_text(self, context: ToolContext, path: str) -> str:
        return self.template and templates.trusted(context, self.template, path)

    def _changed(self, context: ToolContext, note: str) -> str:
        if self.template:
            start = templates.filled(context, self.template, self._path(context))
            return from_template.joined(start, self.content)
        return self.content if self.content.endswith("\n") else f"{self.content}\n"

    def question(self, context: ToolContext) -> str:
        title = context.i18n.gettext("Create {note}:", note=code(self._path(context)))
        return f"{title}\n{excerpt(self.content)}"

    def run(self, context: ToolContext) -> str:
        path = self._path(context)
        path = context.writer.create(path, self._checked(context, path, ""))
        return self._report(context, path, "", is_new=True)


class EditNote(_TextTool, frozen=True):
    """Replace one passage of a note. `old` must occur exactly once."""

    name = "edit_note"
    old: str
    new: str
    live: bool = False

    def question(self, context: ToolContext) -> str:
        i18n = context.i18n
        title = i18n.gettext("In {note}, replace:", note=code(self._path(context)))
        return "\n".join([title, excerpt(self.old), i18n.gettext("with:"), excerpt(self.new)])

    def _asks_for_live(self) -> bool:
        return self.live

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
        if not _is_daily(context, path := self._path(context)):
            return edits.append(note, self.text, memory.heading_for(context, path, self.heading))
        text = edits.append("", self.text, self.heading)
        entry = daily.format_entry(context.store.clock.local(), daily.AGENT_KIND, text)
        return daily.append(note, entry)

    def question(self, context: ToolContext) -> str:
        title = context.i18n.gettext("Add to {note}:", note=code(self._path(context)))
        return f"{title}\n" + excerpt(f"{self.heading}\n{self.text}".strip())

    def run(self, context: ToolContext) -> str:
        path = self._path(context)
        with context.writer.lock():
            if _is_daily(context, path) and context.vault.read_bytes(path) is None:
                now = context.store.clock.local()
                start = context.vault.new_daily_note(path, now.time(), now.tzinfo)
                path = context.writer.create(path, self._checked(context, path, start))
                return self._report(context, path, start, is_new=True)
            return super().run(context)


class SetProperties(_TextTool, frozen=True):
    """Set frontmatter properties; null removes one. The others stay as they are."""

    name = "set_properties"
    properties: dict[str, Any]

    def question(self, context: ToolContext) -> str:
        title = context.i18n.gettext("In {note}, set:", note=code(self._path(context)))
        lines = (f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in self.properties.items())
        return f"{title}\n" + excerpt("\n".join(lines))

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
        path, target = self._path(context), self._target(context)
        effect = note_effects.of_removal(context, path, target)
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
        moved = relinking.move(context.index, context.writer, path, target)
        done = f"Moved to {moved.path}."
        if moved.relinked:
            done += f" Notes whose links were updated: {len(moved.relinked)}."
        if moved.left:
            return f"{done} Links could not be updated in: {', '.join(moved.left[:10])}."
        return Confirmation(done)


class TrashNote(_NoteTool, frozen=True):
    """Put a note in the vault's trash."""

    name = "trash_note"

    def effect(self, context: ToolContext) -> Effect:
        return note_effects.of_removal(context, self._path(context), None)

    def question(self, context: ToolContext) -> str:
        return context.i18n.gettext("Put {note} in the trash", note=code(self._path(context)))

    def run(self, context: ToolContext) -> str:
        _spare_daily_notes(context, self._path(context))
        return Confirmation(f"Moved to {context.writer.trash(self._path(context))}.")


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
