"""Checks, before the units start, that they have what they need."""

import shutil

from brain.agent.claude.persona import persona
from brain.agent.models.providers import Model, require
from brain.claude_binary import claude_binary
from brain.errors import SetupError
from brain.settings import Settings


def check(settings: Settings) -> None:
    if settings.settings_file.is_file() and settings.settings_file.is_relative_to(
        settings.vault_path
    ):
        raise SetupError(
            f"{settings.settings_file} is inside the vault, where the agent and your sync would "
            "read its keys. Move it to ~/.config/brain/.env."
        )
    require(settings, Model.configured(settings))
    persona()
    claude_binary()
    for program in ("tmux", "curl", "bash"):
        if not shutil.which(program):
            raise SetupError(f"{program} is not installed. Run `sudo apt install {program}`.")
