"""Finds the pinned Claude Code program."""

from importlib.util import find_spec
from pathlib import Path

from brain.errors import SetupError, Translatable


def claude_binary() -> Path:
    """Return the program's path. The wheel that carries it is only looked up, never imported."""
    spec = find_spec("claude_agent_sdk")
    path = Path(spec.origin).parent / "_bundled/claude" if spec and spec.origin else None
    if not path or not path.is_file():
        raise SetupError(
            Translatable("Claude Code is missing from this installation. Run `make setup`.")
        )
    return path
