"""Gives a session access beyond the vault: to a workspace and a desktop, if there are any."""

import os
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Self

from brain.settings import Settings
from brain.workspace.folders import Workspace

SKILLS = Path(__file__).with_name("plugin") / "skills"
DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY")
DESKTOP = (
    *DISPLAYS,
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "XDG_DATA_DIRS",
    "DBUS_SESSION_BUS_ADDRESS",
)


@dataclass
class HostAccess:
    folders: list[Path]
    tools: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    briefing: str = ""

    @classmethod
    def of(cls, settings: Settings, handover: Path) -> Self:
        access = cls(Workspace(settings).folders)
        if access.folders:
            access._add_workspace(handover)
        if any(map(os.environ.get, DISPLAYS)):
            access._add_desktop()
        return access

    def _add_workspace(self, handover: Path) -> None:
        self.tools += ["Glob", "Grep", "Edit", "Write", "Agent"]
        # As the weakest of git's settings, so that a repository's own name and address win.
        self.env["GIT_CONFIG_SYSTEM"] = str(handover / "gitconfig")
        self.env["GIT_TERMINAL_PROMPT"] = "0"
        self.files["gitconfig"] = _git_settings()
        folders = "\n".join(f"- {folder}" for folder in self.folders)
        guide = Path(__file__).with_name("workspace.md").read_text("utf-8")
        self.briefing += f"\n{guide}\n{folders}\n"

    def _add_desktop(self) -> None:
        self.env |= {name: os.environ[name] for name in DESKTOP if name in os.environ}
        self.env["OWNER_HOME"] = str(Path.home())
        self.briefing += (
            "\n# Desktop\n\nTo open a link or an app, notify, use the clipboard or take a "
            f"screenshot, first read {SKILLS / 'desktop/SKILL.md'}.\n"
        )


@cache
def _git_settings() -> str:
    """Return a git config with the owner's name, which the agent's own home lacks."""
    lines = ["[user]"]
    for name, otherwise in {"name": "Second Brain", "email": "brain@localhost"}.items():
        command = ["git", "config", "--global", "--includes", f"user.{name}"]
        value = subprocess.run(command, capture_output=True, text=True).stdout.strip()
        escaped = (value or otherwise).replace("\\", "\\\\").replace('"', '\\"')
        lines.append(f'{name} = "{escaped}"')
    return "\n".join([*lines, "[include]", "path = /etc/gitconfig", ""])
