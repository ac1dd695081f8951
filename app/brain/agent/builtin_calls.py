"""Which row of the gate's table a call to one of Claude Code's own tools falls in."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from brain.agent.launch import PLUGIN
from brain.agent.policy import Act
from brain.settings import Settings
from brain.vault.layout import Vault


def classify(settings: Settings, tool: str, arguments: Mapping[str, Any], owner_text: str) -> Act:
    match tool:
        case "Read":
            return _reading(settings, arguments["file_path"])
        case "Grep":
            return _reading(settings, arguments.get("path") or ".")
        case "Glob" if re.search(r"(^|[{,])\s*[/~]|\.\.", arguments["pattern"]):
            return _reading(settings, re.split(r"[*?[{]", arguments["pattern"])[0], sure=False)
        case "Glob":
            return _reading(settings, arguments.get("path") or ".")
        case "Skill":
            return Act.READ
        case "WebSearch":
            return Act.SEARCH_WEB
        case "WebFetch" if arguments["url"].rstrip("/") in _links(owner_text):
            return Act.FETCH_OWN_LINK
        case "Write" | "Edit" | "NotebookEdit":
            return Act.FORBIDDEN
        case "Bash" if any(str(place) in arguments["command"] for place in _secrets(settings)):
            return Act.FORBIDDEN
    return Act.REACH_OUT


def brings_outside_content(vault: Vault, tool: str, arguments: Mapping[str, Any], act: Act) -> bool:
    """Whether the result may hold words that are neither the owner's nor their notes."""
    if tool == "Read" and act is Act.READ:
        real = os.path.realpath(vault.root / arguments["file_path"].strip())
        return vault.is_attachment(os.path.relpath(real, vault.root))
    return act in (Act.SEARCH_WEB, Act.FETCH_OWN_LINK) or tool.startswith(("WebFetch", "mcp__"))


def _reading(settings: Settings, path: str, sure: bool = True) -> Act:
    """`sure` is false for a pattern that may lead anywhere from `path`."""
    path = re.sub(r"^~(?=/|$)", lambda _: str(settings.agent_home), path.strip())
    # Claude Code drops `..` as text and the system follows links first, so both must be safe.
    joined = settings.vault_path / path
    places = {Path(os.path.realpath(p)) for p in (joined, os.path.normpath(joined))}
    # Claude Code puts long tool results in its own folder, and reads them from there.
    results = (settings.agent_home / ".claude/projects", settings.agent_home / "tmp")
    own = (settings.vault_path, PLUGIN, *results)
    if sure and all(any(place.is_relative_to(folder) for folder in own) for place in places):
        return Act.READ
    for place in places:
        if any(place.is_relative_to(s) or s.is_relative_to(place) for s in _secrets(settings)):
            return Act.FORBIDDEN
    return Act.REACH_OUT


def _secrets(settings: Settings) -> list[Path]:
    return [
        *(settings.runtime_dir, settings.agent_home, settings.handover_dir),
        *(settings.settings_file, settings.settings_dir / "mcp-config.json"),
        *(Path("/proc"), Path("/run/credentials")),
    ]


def _links(text: str) -> set[str]:
    found = re.findall(r"https?://[^\s<>\"]+", text)
    return {form.rstrip("/") for link in found for form in (link, link.rstrip(".,;:!?)]'"))}
