"""What the note tools share: finding the note, and checking and defusing a change to its text."""

from abc import abstractmethod
from contextlib import suppress

from brain.agent.tools import web_rules
from brain.agent.tools.base import Tool, ToolContext
from brain.agent.tools.notes import effects, memory
from brain.agent.tools.notes.report import report
from brain.agent.tools.policy import Effect
from brain.memory.usage import touch
from brain.vault.errors import VaultError
from brain.vault.markdown import active, daily, frontmatter


class NoteTool(Tool, frozen=True):
    returns_outside_text = False
    path: str

    def subject(self, context: ToolContext) -> str:
        return self._path(context)

    def _path(self, context: ToolContext) -> str:
        return context.vault.locate_note(self.path)


class TextTool(NoteTool, frozen=True):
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
        effect = effects.of_edit(context, path, before, after, self._only_adds(before))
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
        if is_daily(context, path) and _owners_entries(after) != _owners_entries(before):
            raise VaultError("Daily entries are the owner's record. Add to it with append_note.")
        memory.check(context, path, before, after)
        return after

    def _defused(self, context: ToolContext, path: str, before: str, after: str) -> str:
        """Defuse what is new in the whole note, since a part may be built by several edits."""
        if not context.caller or effects.is_configuration(path):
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


def is_daily(context: ToolContext, path: str) -> bool:
    return context.vault.day_of(path) is not None


def _owners_entries(note: str) -> list[daily.DailyEntry]:
    return [entry for entry in daily.entries(note) if entry.kind != daily.AGENT_KIND]
