"""Reads from Claude Code's logs which MCP servers connected, and prunes its old files."""

import json
import time
from contextlib import suppress
from pathlib import Path

TRANSCRIPT_DAYS = 14
_GROWING = (".claude/projects", ".claude/shell-snapshots", ".claude/session-env", ".cache", "tmp")


def connections(home: Path) -> dict[str, str]:
    """Return why each server failed, or "" if it connected. One still connecting is left out."""
    outcomes = {}
    for folder in home.glob(".cache/claude-cli-nodejs/*/mcp-logs-*"):
        name, logs = folder.name.removeprefix("mcp-logs-"), sorted(folder.iterdir())
        for line in logs[-1].read_bytes().splitlines() if logs else []:
            with suppress(ValueError):
                record = json.loads(line)
                if record.get("event") == "dial_failed":
                    outcomes[name] = record["error"][:200]
                elif record.get("debug", "").startswith("Successfully connected"):
                    outcomes[name] = ""
    return outcomes


def prune(home: Path) -> None:
    (home / ".claude/history.jsonl").unlink(missing_ok=True)
    old = time.time() - TRANSCRIPT_DAYS * 86400
    for folder in _GROWING:
        for path in sorted((home / folder).rglob("*"), reverse=True):
            with suppress(OSError):
                if path.lstat().st_mtime < old:
                    path.rmdir() if path.is_dir() else path.unlink()
