"""Reads the settings that the owner has chosen in Obsidian."""

import json
import os
import re
import unicodedata
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from pathlib import Path
from time import monotonic
from typing import Any

from brain.vault.names import fold, safe_name
from brain.vault.obsidian import moment, tasks_plugin
from brain.vault.obsidian.calendars import CALENDARS, ENGLISH, Calendar
from brain.vault.obsidian.tasks_plugin import TaskSettings, task_settings

APP = ".obsidian/app.json"
DAILY_NOTES = ".obsidian/daily-notes.json"
PERIODIC_NOTES = ".obsidian/plugins/periodic-notes/data.json"
ISO = "YYYY-MM-DD"
_SOME_DAY = date(2031, 11, 23)
_RECENT_NOTES, _LOOK_SECONDS = 40, 10
_FILES = (APP, DAILY_NOTES, PERIODIC_NOTES, tasks_plugin.FILE)
_VARIABLE = re.compile(
    r"\{\{\s*(title|date|time|yesterday|tomorrow)\s*(?:([+-]\d{1,3})([dw]))?(?::([^{}]+?))?\s*\}\}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ObsidianSettings:
    daily_folder: str = "daily"
    daily_format: str = ISO
    daily_template: str = ""
    calendar: Calendar = ENGLISH
    attachment_folder: str = ""
    attachments_beside_note: bool = False
    markdown_links: bool = False
    relative_links: bool = False
    excluded: tuple[re.Pattern[str], ...] = ()
    tasks: TaskSettings = field(default_factory=TaskSettings)
    unusable: tuple[str, ...] = ()  # Settings files that could not be followed.
    unknown_language: bool = False  # In the names of daily notes, so that ours go elsewhere.

    def daily_note(self, day: date) -> str:
        name = moment.write(self.daily_format, datetime.combine(day, time()), self.calendar)
        return f"{self.daily_folder}/{name}.md".lstrip("/")

    def day_of(self, path: str) -> date | None:
        folder, path = f"{self.daily_folder}/".lstrip("/"), unicodedata.normalize("NFC", path)
        if fold(path[: len(folder)]) != fold(folder) or path[-3:].lower() != ".md":
            return None
        return moment.read(self.daily_format, path[len(folder) : -3])

    def is_excluded(self, path: str) -> bool:
        """Return whether the owner has listed this path under Obsidian's "Excluded files"."""
        return any(pattern.search(unicodedata.normalize("NFC", path)) for pattern in self.excluded)

    def in_words(self) -> str:
        """Describe the settings for the agent, which writes links of its own."""
        text = f"The daily note of {_SOME_DAY} would be {self.daily_note(_SOME_DAY)}."
        if self.markdown_links:
            text += " In notes, write links as [Name](folder/My%20Name.md), not as [[Name]]."
        if self.relative_links:
            text += " A link's path starts from the folder of the note that holds it."
        return text

    def fill(self, template: str, at: datetime) -> str:
        """Fill in the `{{variables}}` of a daily template, as Obsidian does."""

        def value(match: re.Match[str]) -> str:
            name, count, unit, notation = match[1].lower(), *match.groups("")[1:]
            if name == "title":
                return self.daily_note(at.date()).rpartition("/")[2][:-3]
            days = int(count or 0) * (7 if unit.lower() == "w" else 1)
            days += {"yesterday": -1, "tomorrow": 1}.get(name, 0)
            usual = "HH:mm" if name == "time" else self.daily_format.rpartition("/")[2]
            return moment.write(notation.strip() or usual, at + timedelta(days), self.calendar)

        return _VARIABLE.sub(value, template)


def settings_of(root: Path) -> ObsidianSettings:
    """Return the present settings. A sync may bring new ones at any time, so each call checks."""
    # On a phone, our `daily` and the owner's `Daily` would be one folder.
    is_capital = os.path.isdir(f"{root}/Daily") and not os.path.isdir(f"{root}/daily")
    stamps = tuple(_stamp(f"{root}/{file}") for file in _FILES)
    settings = _read(root, "Daily" if is_capital else ObsidianSettings.daily_folder, stamps)
    if not moment.is_local(settings.daily_format):
        return settings
    return _in_its_language(root, settings, monotonic() // _LOOK_SECONDS)


@lru_cache(maxsize=8)
def _in_its_language(root: Path, settings: ObsidianSettings, look: float) -> ObsidianSettings:
    """Add the language in which Obsidian spells dates, which only the notes' names give away."""
    folder, notation = root / settings.daily_folder, settings.daily_format
    files = folder.glob(
        "*/" * settings.daily_note(_SOME_DAY).count("/", len(settings.daily_folder) + 1) + "*.md"
    )
    names = (unicodedata.normalize("NFC", str(file.relative_to(folder)))[:-3] for file in files)
    days = {name: moment.read(notation, name) for name in names if moment.fits(notation, name)}
    dated = sorted((datetime.combine(day, time()), name) for name, day in days.items() if day)
    recent = dated[-_RECENT_NOTES:]

    def worded_in(calendar: Calendar) -> set[str]:
        return {name for at, name in recent if moment.write(notation, at, calendar) == name}

    # Notes in English prove nothing: they may be ours, from before the owner had made one.
    english = worded_in(ENGLISH)
    calendar = max(CALENDARS.values(), key=lambda each: len(worded_in(each) - english))
    # A month that we do not know makes no date at all, and a weekday makes another name.
    known = 2 * len(dated) > len(days) and 2 * len(english | worded_in(calendar)) > len(recent)
    if known or not days:
        return replace(settings, calendar=calendar)
    return replace(
        settings,
        daily_folder=ObsidianSettings.daily_folder,
        daily_format=ISO,
        unknown_language=True,
    )


def _stamp(file: str) -> object:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_ino, status.st_ctime_ns, status.st_size


@lru_cache(maxsize=8)
def _read(root: Path, usual_folder: str, stamps: object) -> ObsidianSettings:
    """Parse the settings files. A bad one gives the defaults, so that no message is held up."""
    unusable = []

    def load(file: str) -> dict[str, Any] | None:
        try:
            return dict(json.loads((root / file).read_bytes()).items())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError, AttributeError, RecursionError):
            unusable.append(file)
            return None

    app, daily, source = load(APP) or {}, load(DAILY_NOTES), DAILY_NOTES
    periodic = (load(PERIODIC_NOTES) or {}).get("daily")
    if isinstance(periodic, dict) and periodic.get("enabled"):
        daily, source = periodic, PERIODIC_NOTES
    usual: dict[str, Any] = {"daily_folder": usual_folder}
    chosen = usual
    if daily is not None:
        chosen = {
            "daily_folder": _path(daily.get("folder")),
            "daily_format": _path(daily.get("format")).removesuffix(".md") or ISO,
            "daily_template": _path(daily.get("template")),
        }
        if not _gives_each_day_a_note(ObsidianSettings(**chosen)):
            unusable.append(source)
            chosen = usual
    setting = str(app.get("attachmentFolderPath") or "")
    if _is_usable(folder := _path(setting)):
        chosen |= {"attachment_folder": folder, "attachments_beside_note": setting[:2] == "./"}
    else:
        unusable.append(APP)
    filters = app.get("userIgnoreFilters")
    excluded = [_exclusion(text) for text in filters] if isinstance(filters, list) else []
    return ObsidianSettings(
        **chosen,
        markdown_links=app.get("useMarkdownLinks") is True,
        relative_links=app.get("newLinkFormat") == "relative",
        excluded=tuple(filter(None, excluded)),
        tasks=task_settings(load(tasks_plugin.FILE) or {}),
        unusable=tuple(unusable),
    )


def _exclusion(setting: object) -> re.Pattern[str] | None:
    """Compile one excluded-files filter: a `/regular expression/`, or else how a path starts.

    As in Obsidian, case does not count, and an empty or invalid filter excludes nothing.
    """
    text = unicodedata.normalize("NFC", str(setting or "")).strip()
    if not (len(text) > 2 and text[0] == text[-1] == "/"):
        return re.compile(f"^{re.escape(text)}", re.IGNORECASE) if text else None
    try:
        # JavaScript spells a named group without the P.
        return re.compile(re.sub(r"\(\?<(?=\w+>)", "(?P<", text[1:-1]), re.IGNORECASE)
    except re.error:
        return None


def _path(setting: object) -> str:
    parts = unicodedata.normalize("NFC", str(setting or "")).strip().split("/")
    return "/".join(part for part in parts if part not in ("", "."))


def _is_usable(path: str) -> bool:
    return not any(part.startswith(".") or "\0" in part for part in path.split("/"))


def _gives_each_day_a_note(settings: ObsidianSettings) -> bool:
    path = settings.daily_note(_SOME_DAY)
    name = path.rpartition("/")[2]
    return _is_usable(path) and safe_name(name) == name and settings.day_of(path) == _SOME_DAY
