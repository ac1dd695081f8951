"""Finds the row of the gate's table for a call to one of Claude Code's own tools."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from brain.agent.claude.launch import PLUGIN
from brain.agent.tools.policy import Effect
from brain.errors import BrainError
from brain.settings import Settings
from brain.workspace.folders import Workspace, secrets


def classify(settings: Settings, tool: str, arguments: Mapping[str, Any]) -> Effect:
    match tool:
        case "Read":
            return _reading(settings, arguments["file_path"])
        case "Grep":
            return _reading(settings, arguments.get("path") or ".")
        case "Glob" if re.search(r"(^|[{,])\s*[/~]|\.\.", pattern := arguments["pattern"]):
            # A plain full path ends in the folder that it names, or below it.
            plain = pattern[0] == "/" and not re.search(r"[{,]\s*[/~.]|\.\.", pattern)
            start = re.split(r"[*?[{]", pattern)[0]
            return _reading(settings, start, sure=plain and start.endswith("/"))
        case "Glob":
            return _reading(settings, arguments.get("path") or ".")
        case "Skill":
            return Effect.READ
        case "WebSearch":
            return Effect.SEARCH_WEB
        case "Agent" if not arguments.get("isolation"):
            return Effect.READ  # Each of its calls comes to the gate.
        case "Write" | "Edit":
            folder_for_writing(settings, arguments["file_path"])
            return Effect.WORKSPACE
        case "Agent" | "NotebookEdit":
            return Effect.FORBIDDEN
        case "Bash" if any(_names(arguments["command"], place) for place in secrets(settings)):
            return Effect.FORBIDDEN
    return Effect.REACH_OUT


def folder_for_writing(settings: Settings, path: str) -> Path:
    """Return the workspace folder that a write falls in. A `BrainError` says why there is none."""
    places = places_of(settings, path)
    if any(place.is_relative_to(settings.vault_path) for place in places):
        raise BrainError("This is not allowed: the vault changes only through the brain tools.")
    folders = {Workspace(settings).folder_of(place) for place in places}
    if len(folders) > 1 or (folder := folders.pop()) is None:
        raise BrainError(f"This is not allowed: {path} is outside the workspace.")
    # What is written there runs later, unasked.
    if any({".git", ".claude"} & set(place.relative_to(folder).parts) for place in places):
        raise BrainError("This is not allowed: .git and .claude are not to be edited.")
    return folder


def _names(command: str, place: Path) -> bool:
    """Whether a shell command holds this full path, or one below it, as a whole word.

    A command can spell a path in other ways too, but then the owner is shown it and asked.
    """
    start = r"""(?:^|[\s=:,;|&<>(\[{`])["']?/*"""
    return re.search(rf"{start}{re.escape(str(place))}(?![\w.~+@-])", command) is not None


def places_of(settings: Settings, path: str) -> set[Path]:
    path = re.sub(r"^~(?=/|$)", lambda _: str(settings.agent_home), path.strip())
    # Claude Code drops `..` as text and the system follows links first, so both must be safe.
    joined = settings.vault_path / path
    return {Path(os.path.realpath(p)) for p in (joined, os.path.normpath(joined))}


def _reading(settings: Settings, path: str, sure: bool = True) -> Effect:
    """Return the effect of a read. `sure` is false for a pattern that may lead out of `path`."""
    places = places_of(settings, path)
    # Claude Code puts long tool results in its own folder, and reads them from there.
    results = (settings.agent_home / ".claude/projects", settings.agent_home / "tmp")
    own = (settings.vault_path, PLUGIN, *results, *Workspace(settings).folders)
    if sure and all(any(place.is_relative_to(folder) for folder in own) for place in places):
        return Effect.READ
    for place in places:
        if any(place.is_relative_to(s) or s.is_relative_to(place) for s in secrets(settings)):
            return Effect.FORBIDDEN
    return Effect.REACH_OUT
