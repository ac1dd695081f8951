"""Fills in a template's dates and title, as Obsidian and Templater would. It runs no code."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from brain.vault.names import name_of
from brain.vault.obsidian import moment
from brain.vault.obsidian.settings import ObsidianSettings

_VARIABLE = re.compile(
    r"\{\{\s*(title|date|time|yesterday|tomorrow)\s*"
    r"(?:([+-]\d{1,4})([yqmwdhs]))?\s*(?::([^{}]+?))?\s*\}\}",
    re.IGNORECASE,
)
# A `-` beside the marks takes one line break with it, and a `_` all white space.
_COMMAND = re.compile(r"<%([-_]?)((?:(?!<%).)*?)([-_]?)%>", re.DOTALL)
_BEFORE = {"": r"\Z", "-": r"\r?\n\Z", "_": r"(?<!\s)\s*+\Z"}
_AFTER = {"": r"\A", "-": r"\A\r?\n", "_": r"\A\s*"}


@dataclass(frozen=True)
class NewNote:
    settings: ObsidianSettings
    path: str
    at: datetime  # When it is made. For a daily note, that time on its own day.

    @property
    def title(self) -> str:
        return name_of(self.path)

    def fill(self, template: str, *, keep_code: bool) -> str:
        """Return its first text. Templater's other commands are kept as they are, or left out."""
        pieces, done, trim = [], 0, ""
        for command in _COMMAND.finditer(template):
            text = re.sub(_AFTER[trim], "", template[done : command.start()])
            value, done, trim = self._command(command[2]), command.end(), command[3]
            if value is None and keep_code:
                pieces += [self._variables(text), self._variables(command[0])]
                trim = ""
            else:
                pieces += [self._variables(re.sub(_BEFORE[command[1]], "", text)), value or ""]
        return "".join([*pieces, self._variables(re.sub(_AFTER[trim], "", template[done:]))])

    def _command(self, source: str) -> str | None:
        from brain.vault.obsidian.templater import value_of

        return value_of(self._variables(source), self.path, self.at, self.settings.calendar)

    def _variables(self, text: str) -> str:
        return _VARIABLE.sub(self._variable, text)

    def _variable(self, match: re.Match[str]) -> str:
        settings, name = self.settings, match[1].lower()
        count, unit, notation = match.groups("")[1:]
        if name == "title":
            return self.title
        if settings.day_of(self.path):
            usual = "HH:mm" if name == "time" else settings.daily_format.rpartition("/")[2]
        else:
            usual = settings.time_format if name == "time" else settings.date_format
        with suppress(ValueError, OverflowError):  # Past the calendar's ends.
            at = moment.add(self.at, {"yesterday": -1, "tomorrow": 1}.get(name, 0), "d")
            at = moment.add(at, int(count or 0), unit or "d")
            return moment.write(notation.strip() or usual, at, settings.calendar)
        return match[0]
