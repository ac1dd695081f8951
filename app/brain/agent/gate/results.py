"""Tells what the result of one of Claude Code's own tools brings into the conversation."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from brain.agent.claude.hooks import FinishedCall, Json
from brain.agent.claude.launch import PLUGIN
from brain.agent.gate.classify import places_of
from brain.agent.prompts.outside_text import OutsideText
from brain.settings import Settings
from brain.store.turns import ANY_TEXT, SHELL
from brain.workspace.folders import Workspace

# These return only our own words and the owner's. Any tool not named here returns outside text.
_QUIET = ("Skill", "Write", "Edit")
_FILE_TOOLS = ("Read", "Grep", "Glob")
_SUFFIX = re.compile(r"\.\w{1,12}(?=[:-]|$)")


def server_of(tool: str) -> str | None:
    """Return the source for a tool of an MCP server: `mcp__calendar` for `mcp__calendar__list`."""
    return "__".join(tool.split("__")[:2]) if tool.startswith("mcp__") else None


class Results:
    def __init__(self, settings: Settings, outside_text: OutsideText) -> None:
        self._settings, self._outside_text = settings, outside_text

    def source_before(self, tool: str, arguments: Json) -> str | None:
        """Return the source of the outside text that a call is about to bring, if it is."""
        if tool in _FILE_TOOLS:
            place = arguments.get("file_path") or arguments.get("path") or "."
            return ANY_TEXT if self._is_outside(place, whole=tool != "Glob") else None
        if tool in ("Bash", "Agent"):
            return SHELL
        return None if tool in _QUIET else server_of(tool) or ANY_TEXT

    def source_after(self, call: FinishedCall) -> str | None:
        """Return the same for a finished call. Only its result says which files a search showed."""
        if call.tool_name == "Read":  # The file may have changed since it was checked.
            return self.source_before(call.tool_name, call.tool_input)
        if call.tool_name not in _FILE_TOOLS:
            return None
        text, has_lines = call.text, call.tool_input.get("output_mode") == "content"
        files = (name for name in set(_names_in(text)) if os.path.isfile(self._root / name))
        return ANY_TEXT if any(self._is_outside(name, whole=has_lines) for name in files) else None

    @property
    def _root(self) -> Path:
        return self._settings.vault_path

    def _is_outside(self, path: str, *, whole: bool) -> bool:
        """Whether a file's name or, with `whole`, any of its text is outside text."""
        for place in places_of(self._settings, path):
            if place.is_relative_to(self._root):
                note, outside = place.relative_to(self._root).as_posix(), self._outside_text
                if outside.is_in_file(note) if whole else outside.was_sent(note):
                    return True
            elif not any(map(place.is_relative_to, (PLUGIN, *Workspace(self._settings).folders))):
                return True
        return False


def found_addresses(call: FinishedCall) -> set[str]:
    """Return the addresses of the results of Claude Code's own web search."""
    found: set[str] = set()
    if call.tool_name == "WebSearch":
        for links in re.findall(r"^Links: (\[.*\])$", call.text, re.MULTILINE):
            with suppress(ValueError, KeyError, TypeError):
                found |= {link["url"] for link in json.loads(links)}
    return found


def _names_in(output: str) -> Iterator[str]:
    """Yield each start of a line that may be a path. A name can itself hold `:` or `-`."""
    for line in output.splitlines():
        yield line[:1000]
        yield from (line[: suffix.end()] for suffix in _SUFFIX.finditer(line, 0, 1000))
