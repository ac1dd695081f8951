"""Reads from Claude Code's logs which MCP servers connected, and prunes its old files."""

import json
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

TRANSCRIPT_DAYS = 14
_GROWING = (".claude/projects", ".claude/shell-snapshots", ".claude/session-env", ".cache", "tmp")
# What it logs of a server once it has taken in that server's tools.
_AFTER_TOOLS = "Channel notifications"


def connections(home: Path, since: float) -> dict[str, str]:
    """Return why each server failed, or "" if its tools are in. One still connecting is left out.

    Claude Code writes these logs up to a second late. Earlier processes have left theirs too.
    """
    outcomes = {}
    logs = sorted(home.glob(".cache/claude-cli-nodejs/*/mcp-logs-*/*"))
    for log in (log for log in logs if log.stat().st_mtime >= since):
        name = log.parent.name.removeprefix("mcp-logs-")
        for line in log.read_bytes().splitlines():
            with suppress(ValueError, KeyError):
                record = json.loads(line)
                if datetime.fromisoformat(record["timestamp"]).timestamp() < since:
                    continue
                if record.get("event") == "dial_failed":
                    outcomes[name] = record["error"][:200]
                elif record["debug"].startswith(_AFTER_TOOLS):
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
