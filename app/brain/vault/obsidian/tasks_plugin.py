"""The settings of the Obsidian Tasks plugin. A vault without the plugin has its defaults."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

FILE = ".obsidian/plugins/obsidian-tasks-plugin/data.json"


class Symbol(NamedTuple):
    """A character between a checkbox's brackets."""

    character: str
    type: str  # TODO, IN_PROGRESS, ON_HOLD, DONE, CANCELLED or NON_TASK.
    next: str  # What a click turns it into.


_USUAL = (
    Symbol(" ", "TODO", "x"),
    Symbol("x", "DONE", " "),
    Symbol("X", "DONE", " "),
    Symbol("/", "IN_PROGRESS", "x"),
    Symbol("-", "CANCELLED", " "),
)


@dataclass(frozen=True)
class TaskSettings:
    dataview: bool = False  # Fields are written as `[due:: …]`, not with emoji.
    global_filter: str = ""  # Only a checkbox that holds this is a task.
    symbols: tuple[Symbol, ...] = _USUAL
    set_created: bool = False
    set_done: bool = True
    set_cancelled: bool = True
    next_below: bool = False  # Where the next one of a repeating task goes.
    next_unscheduled: bool = False
    scheduled_by_name: bool = False  # A task with no date takes the one in its note's name.
    name_format: str = ""
    name_folders: tuple[str, ...] = ()

    def symbol(self, character: str) -> Symbol:
        """Look a character up. An unknown one is still to do."""
        known = (symbol for symbol in self.symbols if symbol.character == character)
        return next(known, None) or Symbol(character, "TODO", "x")


def task_settings(data: Mapping[str, Any]) -> TaskSettings:
    """Read the plugin's `data.json`. A value of the wrong type gives way to its default."""
    statuses = _typed(data, "statusSettings", {})
    listed = [*_typed(statuses, "coreStatuses", []), *_typed(statuses, "customStatuses", [])]
    own = [
        Symbol(
            _typed(each, "symbol", ""),
            _typed(each, "type", "TODO"),
            _typed(each, "nextStatusSymbol", "x"),
        )
        for each in listed
        if isinstance(each, dict)
    ]
    folders = _typed(data, "filenameAsDateFolders", [])
    return TaskSettings(
        dataview=data.get("taskFormat") == "dataview",
        global_filter=_typed(data, "globalFilter", "").strip(),
        symbols=(*(symbol for symbol in own if len(symbol.character) == 1), *_USUAL),
        set_created=_typed(data, "setCreatedDate", False),
        set_done=_typed(data, "setDoneDate", True),
        set_cancelled=_typed(data, "setCancelledDate", True),
        next_below=_typed(data, "recurrenceOnNextLine", False),
        next_unscheduled=_typed(data, "removeScheduledDateOnRecurrence", False),
        scheduled_by_name=_typed(data, "useFilenameAsScheduledDate", False),
        name_format=_typed(data, "filenameAsScheduledDateFormat", ""),
        name_folders=tuple(str(folder).strip("/") for folder in folders if folder),
    )


def _typed(data: Mapping[str, Any], key: str, default: Any) -> Any:
    return value if isinstance(value := data.get(key), type(default)) else default
