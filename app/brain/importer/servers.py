"""Adds the old install's MCP servers to `mcp-config.json`, beside our settings."""

import json
import re
from typing import Any

from brain.agent.claude.extensions import MCP_CONFIG, checked_server
from brain.errors import BrainError
from brain.home import Home
from brain.importer.report import ImportReport
from brain.importer.source import read_json
from brain.vault import disk


def take(report: ImportReport, home: Home) -> None:
    folder = report.source.folder
    found = [folder / MCP_CONFIG, folder / "mcp.json", *sorted(folder.glob("*/mcp.json"))]
    if not (file := next((file for file in found if file.is_file()), None)):
        return
    written = read_json(file)
    servers = written.get("mcpServers", written.get("servers")) if isinstance(written, dict) else 0
    if not isinstance(servers, dict):
        raise BrainError(f'{file} must look like {{"mcpServers": {{"name": {{...}}}}}}.')
    target = home.settings.settings_dir / MCP_CONFIG
    config = read_json(target) if target.exists() else {}
    if not (isinstance(config, dict) and isinstance(config.setdefault("mcpServers", {}), dict)):
        raise BrainError(f'{target} must look like {{"mcpServers": {{"name": {{...}}}}}}.')
    new = {name: servers[name] for name in servers if name not in config["mcpServers"]}
    if new and home.settings.is_server:
        report.left.append(f"Put in the inventory's brain_mcp_servers: {', '.join(new)}.")
        return
    for name, server in new.items():
        config["mcpServers"][name] = server = _filled(server, report.source.env)
        report.taken.append(f"MCP server {name}.{_warning(name, server)}")
    if new and report.apply:
        temporary = target.with_suffix(".tmp")
        disk.stage(temporary, json.dumps(config, indent=2).encode(), like=target)
        temporary.chmod(0o600)
        disk.rename(temporary, target)


def _filled(value: Any, env: dict[str, str]) -> Any:
    """Return the value with each `${NAME}` filled in from the old `.env`.

    The old session inherited those variables, but ours inherits none.
    """
    if isinstance(value, dict):
        return {name: _filled(item, env) for name, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, env) for item in value]
    if isinstance(value, str):
        return re.sub(r"\$\{(\w+)(:-[^}]*)?\}", lambda m: env.get(m[1].upper(), m[0]), value)
    return value


def _warning(name: str, server: object) -> str:
    """Return what the owner must still do before this server works, if anything."""
    try:
        checked_server(name, server)
    except ValueError as error:
        return f" It will not start yet. {error}"
    unset = re.search(r"\$\{(\w+)\}", json.dumps(server))
    return f" Write the value of {unset[1]} into it." if unset else ""
