"""Loads the owner's own skills and MCP servers safely. A broken one is left out and named."""

import json
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from brain.errors import Translatable
from brain.settings import Settings
from brain.vault.errors import VaultError
from brain.vault.layout import AGENT_CONFIG, Vault
from brain.vault.markdown import frontmatter

MCP_CONFIG = "mcp-config.json"
# Nothing else is passed on: `hooks` and `allowed-tools` would run commands past the gate.
SKILL_PROPERTIES = (
    *("description", "when_to_use", "argument-hint", "arguments"),
    *("disable-model-invocation", "user-invocable"),
)


@dataclass(frozen=True)
class Skill:
    text: str
    companions: list[Path]  # The files and folders beside its SKILL.md.


@dataclass(frozen=True)
class Extensions:
    skills: dict[str, Skill] = field(default_factory=dict)
    servers: dict[str, dict[str, Any]] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)  # What is broken -> why.

    @classmethod
    def of(cls, settings: Settings, vault: Vault) -> "Extensions":
        found = cls()
        found._read_skills(vault)
        found._read_servers(settings.settings_dir / MCP_CONFIG)
        return found

    def _read_skills(self, vault: Vault) -> None:
        for file in sorted(vault.root.glob(f"{AGENT_CONFIG}/skills/*/SKILL.md")):
            path = file.relative_to(vault.root).as_posix()
            try:
                text = (vault.read_bytes(path) or b"").decode()
                given = frontmatter.properties(text)
            except (VaultError, UnicodeDecodeError) as error:
                self.faults[path] = str(error)
                continue
            kept = {name: given[name] for name in SKILL_PROPERTIES if name in given}
            head = "".join(f"{name}: {json.dumps(v, default=str)}\n" for name, v in kept.items())
            name = re.sub(r"[^\w-]", "-", file.parent.name)
            self.skills[name] = Skill(
                f"---\nname: {json.dumps(name)}\n{head}---\n{frontmatter.split(text)[1]}",
                sorted(f for f in file.parent.iterdir() if f.name.lower() != "skill.md"),
            )

    def _read_servers(self, file: Path) -> None:
        try:
            servers = json.loads(file.read_bytes().strip() or "{}").get("mcpServers", {}).items()
        except FileNotFoundError:
            return
        except (OSError, ValueError) as error:
            self.faults[MCP_CONFIG] = str(error)
            return
        except AttributeError:
            self.faults[MCP_CONFIG] = Translatable(
                "It must look like {shape}.", shape='{"mcpServers": {"name": {...}}}'
            )
            return
        for name, server in servers:
            try:
                if not (isinstance(server, dict) and server.get("disabled")):
                    self.servers[name] = checked_server(name, server)
            except ValueError as error:
                self.faults[f"{MCP_CONFIG}: {name}"] = str(error)


def checked_server(name: str, server: object) -> dict[str, Any]:
    """Return a server's settings, or raise. Claude Code would not start with a malformed one."""
    # A tool's full name joins its server's with "__", so this could pass for one of ours.
    if not re.fullmatch(r"(?!brain(_|$))[A-Za-z0-9-]+(_[A-Za-z0-9-]+)*", name):
        raise ValueError(Translatable("Name it with letters, digits and hyphens, and not `brain`."))
    match server:
        case {"command": str(command), **rest}:
            if not (program := shutil.which(command)):
                raise ValueError(
                    Translatable("The program {command} is not installed.", command=command)
                )
            env = _texts(rest.get("env", {}))
            if not isinstance(arguments := rest.get("args", []), list):
                raise ValueError(Translatable("`args` must be a list."))
            checked: dict[str, Any] = {"type": "stdio", "command": program, "env": env}
            checked["args"] = list(map(str, arguments))
        case {"url": str(url), **rest} if re.match(r"https?://\w", url):
            kind = "sse" if rest.get("type") == "sse" else "http"
            checked = {"type": kind, "url": url, "headers": _texts(rest.get("headers", {}))}
        case _:
            raise ValueError(Translatable("It needs a `command` or an http(s) `url`."))
    return checked | {"alwaysLoad": True}


def _texts(mapping: object) -> dict[str, str]:
    if not isinstance(mapping, dict):
        raise ValueError(Translatable("`env` and `headers` must be objects."))
    return {name: str(value) for name, value in mapping.items()}
