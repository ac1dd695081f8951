"""How each MCP server's connection went. Claude Code tells no hook, but it keeps a log."""

import json
from contextlib import suppress
from pathlib import Path

LOGS_KEPT = 3


def connections(home: Path) -> dict[str, str]:
    """Server name -> why it failed, or "" if it connected. One still connecting is left out."""
    outcomes = {}
    for folder in home.glob(".cache/claude-cli-nodejs/*/mcp-logs-*"):
        name, logs = folder.name.removeprefix("mcp-logs-"), sorted(folder.iterdir())
        for old in logs[:-LOGS_KEPT]:
            old.unlink(missing_ok=True)
        for line in logs[-1].read_bytes().splitlines() if logs else []:
            with suppress(ValueError):
                record = json.loads(line)
                if record.get("event") == "dial_failed":
                    outcomes[name] = record["error"][:200]
                elif record.get("debug", "").startswith("Successfully connected"):
                    outcomes[name] = ""
    return outcomes
