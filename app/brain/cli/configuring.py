"""Shows and changes the settings file."""

import difflib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import click
from dotenv import dotenv_values, set_key, unset_key

from brain import settings, settings_file
from brain.errors import SetupError
from brain.settings import Settings
from brain.text import printable


def listing(everything: bool) -> Iterator[str]:
    """Yield the lines of `brain config show`. Values are not checked, so wrong ones show too."""
    values, file = settings.gather()
    yield f"# {file}" + ("" if file.exists() else " does not exist. Run `brain config init`.")
    for name, description in Settings.names().items():
        if name in values:
            # An address may hold a password.
            shown = (
                "********" if Settings.is_secret(name) else re.sub(r"//.*@", "//***@", values[name])
            )
            source = "  # from the environment" if _is_overridden(name) else ""
            yield printable(f"{name}={shown}") + source
        elif everything:
            yield f"# {name}: {description}"


def change(name: str, value: str | None) -> None:
    """Check one setting and save it. An empty value unsets it, and None asks for a value."""
    if name not in Settings.names():
        near = difflib.get_close_matches(name, Settings.names(), 1, 0.8)
        advice = f"Did you mean {near[0]}?" if near else "`brain config show --all` lists them."
        raise SetupError(f"There is no such setting. {advice}")
    if value is None:
        typed = sys.stdin.isatty()
        value = (
            click.prompt(name, hide_input=Settings.is_secret(name))
            if typed
            else sys.stdin.readline()
        )
    value = value.strip()
    if value and name in ("VAULT_PATH", "RUNTIME_DIR", "WORKSPACE"):
        value = os.path.abspath(os.path.expanduser(value))
    if not value.isprintable():
        raise SetupError(f"{name} must be one line of text.")
    if value:
        known, file = settings.gather()
        # Check it alone, so that another wrong setting neither hides its fault nor blocks it.
        Settings.of({"VAULT_PATH": known.get("VAULT_PATH", "vault"), name: value}, file)
    file = own_file()
    for written in dotenv_values(file, encoding="utf-8-sig"):
        if written.upper() == name and (written != name or not value):
            unset_key(file, written)
    if value:
        set_key(file, name, value)
    click.echo(f"Saved to {file}. It takes effect at the next start.")
    if _is_overridden(name):
        click.echo(f"{name} is also in the environment, which comes first.", err=True)


def own_file() -> Path:
    """Return the settings file to write to. A new one is readable only by its owner."""
    file = settings_file.find_file() or settings_file.user_file()
    if file == settings_file.SERVER_FILE:
        raise SetupError("Ansible writes this server's settings. Change the inventory and deploy.")
    # A .env that happens to be here may be another project's, and is not ours to add to.
    if "BRAIN_SETTINGS" not in os.environ and "VAULT_PATH" not in _names_in(file):
        file = settings_file.user_file()
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.touch(mode=0o600)
    return file


def _names_in(file: Path) -> set[str]:
    return (
        set(re.findall(r"(\w+)\s*=", file.read_text("latin-1").upper()))
        if file.is_file()
        else set()
    )


def _is_overridden(name: str) -> bool:
    return bool(os.environ.get(name)) and name not in settings_file.NEVER_FROM_ENVIRONMENT
