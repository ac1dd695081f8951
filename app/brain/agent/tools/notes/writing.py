"""The tools that create a note, or change its text."""

import json
from typing import Any

from brain.agent.tools.base import ToolContext, preview
from brain.agent.tools.notes import memory, templates
from brain.agent.tools.notes.base import TextTool, is_daily
from brain.text import code
from brain.vault.markdown import daily, edits, frontmatter
from brain.vault.obsidian import from_template


class WriteNote(TextTool, frozen=True):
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
        return f"{title}\n{preview(self.content)}"

    def run(self, context: ToolContext) -> str:
        path = self._path(context)
        path = context.writer.create(path, self._checked(context, path, ""))
        return self._report(context, path, "", is_new=True)


class EditNote(TextTool, frozen=True):
    """Replace one passage of a note. `old` must occur exactly once."""

    name = "edit_note"
    old: str
    new: str
    live: bool = False

    def question(self, context: ToolContext) -> str:
        i18n = context.i18n
        title = i18n.gettext("In {note}, replace:", note=code(self._path(context)))
        return "\n".join([title, preview(self.old), i18n.gettext("with:"), preview(self.new)])

    def _asks_for_live(self) -> bool:
        return self.live

    def _changed(self, context: ToolContext, note: str) -> str:
        return edits.replace_passage(note, self.old, self.new)

    def _only_adds(self, note: str) -> bool:
        return False


class AppendNote(TextTool, frozen=True):
    """Add text at the end of a note, or of the section `heading`, which is made if missing.

    There is no need to read the note first.
    """

    name = "append_note"
    text: str
    heading: str = ""

    def _changed(self, context: ToolContext, note: str) -> str:
        if not is_daily(context, path := self._path(context)):
            return edits.append(note, self.text, memory.heading_for(context, path, self.heading))
        text = edits.append("", self.text, self.heading)
        entry = daily.format_entry(context.store.clock.local(), daily.AGENT_KIND, text)
        return daily.append(note, entry)

    def question(self, context: ToolContext) -> str:
        title = context.i18n.gettext("Add to {note}:", note=code(self._path(context)))
        return f"{title}\n" + preview(f"{self.heading}\n{self.text}".strip())

    def run(self, context: ToolContext) -> str:
        path = self._path(context)
        with context.writer.lock():
            if is_daily(context, path) and context.vault.read_bytes(path) is None:
                now = context.store.clock.local()
                start = context.vault.new_daily_note(path, now.time(), now.tzinfo)
                path = context.writer.create(path, self._checked(context, path, start))
                return self._report(context, path, start, is_new=True)
            return super().run(context)


class SetProperties(TextTool, frozen=True):
    """Set frontmatter properties; null removes one. The others stay as they are."""

    name = "set_properties"
    properties: dict[str, Any]

    def question(self, context: ToolContext) -> str:
        title = context.i18n.gettext("In {note}, set:", note=code(self._path(context)))
        lines = (f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in self.properties.items())
        return f"{title}\n" + preview("\n".join(lines))

    def _changed(self, context: ToolContext, note: str) -> str:
        return frontmatter.with_properties(note, self.properties)

    def _only_adds(self, note: str) -> bool:
        present = frontmatter.readable_properties(note)
        return all(_keeps(present.get(name), new) for name, new in self.properties.items())


def _keeps(old: object, new: object) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        return all(item in new for item in old)
    return old is None or old == new
