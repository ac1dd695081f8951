"""Reads the settings that the owner has chosen in Obsidian."""

import json
import os
import re
import unicodedata
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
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
TEMPLATES = ".obsidian/templates.json"
TEMPLATER = ".obsidian/plugins/templater-obsidian/data.json"
PLUGINS = ".obsidian/community-plugins.json"  # Those that are switched on.
ISO = "YYYY-MM-DD"
_TEMPLATE_FOLDER = re.compile(r"(^|/)[\W\d_]*(templates?|шаблоны|şablonlar|shablonlar)/", re.I)
_SOME_DAY = date(2031, 11, 23)
_RECENT_NOTES, _LOOK_SECONDS = 40, 10
_FILES = (APP, DAILY_NOTES, PERIODIC_NOTES, TEMPLATES, TEMPLATER, PLUGINS, tasks_plugin.FILE)


@dataclass(frozen=True)
class ObsidianSettings:
    daily_folder: str = "daily"
    daily_format: str = ISO
    daily_template: str = ""
    calendar: Calendar = ENGLISH
    note_folder: str = ""  # Where new notes go, if the owner has named a folder.
    template_folders: tuple[str, ...] = ()  # Each ends in a slash.
    folder_templates: tuple[tuple[str, str], ...] = ()  # A folder, and its template.
    date_format: str = ISO  # This and the next are for templates other than the daily one.
    time_format: str = "HH:mm"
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

    def holds_templates(self, path: str) -> bool:
        """Whether this path is in a folder of templates, by the settings or by its name."""
        return path.startswith(self.template_folders) or bool(_TEMPLATE_FOLDER.search(path))

    def template_for(self, folder: str) -> str:
        """Return the template that Templater gives a new note in this folder, if any."""
        fitting = [
            (len(own), template)
            for own, template in self.folder_templates
            if f"{folder}/".startswith(f"{own}/") or not own
        ]
        return max(fitting, default=(0, ""))[1]


def settings_of(root: Path) -> ObsidianSettings:
    """Return the present settings. A sync may bring new ones at any time, so each call checks."""
    stamps = tuple(_stamp(f"{root}/{file}") for file in _FILES)
    settings = _read(root, _usual_folder(root), stamps)
    if not moment.is_local(settings.daily_format):
        return settings
    return _in_its_language(root, settings, monotonic() // _LOOK_SECONDS)


def _usual_folder(root: Path) -> str:
    """Return where daily notes go if no setting says."""
    # On a phone, our `daily` and the owner's `Daily` would be one folder.
    for folder in (ObsidianSettings.daily_folder, "Daily"):
        if os.path.isdir(f"{root}/{folder}"):
            return folder
    is_obsidians = os.path.isdir(f"{root}/.obsidian") and not os.path.exists(
        f"{root}/{DAILY_NOTES}"
    )
    is_in_use = is_obsidians and _has_days_on_top(root, monotonic() // _LOOK_SECONDS)
    return "" if is_in_use else ObsidianSettings.daily_folder


@lru_cache(maxsize=8)
def _has_days_on_top(root: Path, look: float) -> bool:
    """Whether there are daily notes where Obsidian puts them when nothing has been set."""
    return any(root.glob("2[0-9][0-9][0-9]-[01][0-9]-[0-3][0-9].md"))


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
    """Parse the settings files. A bad one is named, and gives the defaults: no message waits."""
    unusable = []

    def load(file: str) -> dict[str, Any] | None:
        try:
            return dict(json.loads((root / file).read_bytes()).items())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError, AttributeError, RecursionError):
            unusable.append(file)
            return None

    def plugin(file: str) -> dict[str, Any]:
        """A plugin's settings stay behind when it is switched off."""
        is_on = plugins is None or file.split("/")[2] in plugins
        return (is_on and load(file)) or {}

    plugins = _plugins(root)
    if plugins is None and os.path.exists(root / PLUGINS):
        unusable.append(PLUGINS)
    app, daily, source = load(APP) or {}, load(DAILY_NOTES), DAILY_NOTES
    if (periodic := _periodic_day(plugin(PERIODIC_NOTES))).get("enabled"):
        daily, source = periodic, PERIODIC_NOTES
    usual: dict[str, Any] = {"daily_folder": usual_folder}
    chosen = usual
    if daily is not None:
        chosen = {
            "daily_folder": _path(daily.get("folder")),
            "daily_format": _path(daily.get("format")).removesuffix(".md") or ISO,
            "daily_template": _path(daily.get("template") or daily.get("templatePath")),
        }
        if not _gives_each_day_a_note(ObsidianSettings(**chosen)):
            unusable.append(source)
            chosen = usual
    setting = str(app.get("attachmentFolderPath") or "")
    if _is_usable(folder := _path(setting)):
        chosen |= {"attachment_folder": folder, "attachments_beside_note": setting[:2] == "./"}
    else:
        unusable.append(APP)
    new_notes = folder if _is_usable(folder := _path(app.get("newFileFolderPath"))) else ""
    filters = app.get("userIgnoreFilters")
    excluded = [_exclusion(text) for text in filters] if isinstance(filters, list) else []
    return ObsidianSettings(
        **chosen,
        **_templates(load(TEMPLATES) or {}, load(TEMPLATER) or {}, bool(plugin(TEMPLATER))),
        note_folder=new_notes if app.get("newFileLocation") == "folder" else "",
        markdown_links=app.get("useMarkdownLinks") is True,
        relative_links=app.get("newLinkFormat") == "relative",
        excluded=tuple(filter(None, excluded)),
        tasks=task_settings(load(tasks_plugin.FILE) or {}),
        unusable=tuple(dict.fromkeys(unusable)),
    )


def _plugins(root: Path) -> list[object] | None:
    """Return the plugins that are switched on, or None if the vault does not say."""
    try:
        found = json.loads((root / PLUGINS).read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    return found if isinstance(found, list) else None


def _periodic_day(periodic: dict[str, Any]) -> dict[str, Any]:
    """Return Periodic Notes' settings for a day. From version 1.0 they are in a calendar set."""
    day = periodic.get("daily")
    if sets := _objects(periodic.get("calendarSets")):
        active = (each for each in sets if each.get("id") == periodic.get("activeCalendarSet"))
        day = next(active, sets[0]).get("day")
    return day if isinstance(day, dict) else {}


def _templates(core: dict[str, Any], templater: dict[str, Any], is_on: bool) -> dict[str, Any]:
    folders = filter(None, map(_path, (core.get("folder"), templater.get("templates_folder"))))
    applies = is_on and templater.get("trigger_on_file_creation")
    applies = applies and templater.get("enable_folder_templates", True)
    rules = _objects(templater.get("folder_templates")) if applies else []
    return {
        "template_folders": tuple(f"{folder}/" for folder in folders),
        "folder_templates": tuple(
            (_path(rule["folder"]), _path(rule["template"]))
            for rule in rules
            if rule.get("folder") and rule.get("template")
        ),
        "date_format": str(core.get("dateFormat") or ISO),
        "time_format": str(core.get("timeFormat") or ObsidianSettings.time_format),
    }


def _objects(setting: object) -> list[dict[str, Any]]:
    return [each for each in setting if isinstance(each, dict)] if isinstance(setting, list) else []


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
