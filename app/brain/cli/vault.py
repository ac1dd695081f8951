"""Options and output for the commands that work on any vault, with no service and no key."""

import json
from collections.abc import Sequence
from dataclasses import is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from brain.errors import SetupError
from brain.text import printable

if TYPE_CHECKING:
    from brain.home import Home

vault_option = click.option(
    "--vault",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The vault's folder, in place of VAULT_PATH.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def open_vault(vault: Path | None) -> "Home":
    """Open an existing vault, without creating it or adding the starter notes."""
    from brain import settings
    from brain.home import Home
    from brain.settings_file import resolved

    values, file = settings.gather()
    if vault:
        if resolved(values.get("VAULT_PATH", vault.absolute()), file) != vault.resolve():
            # RUNTIME_DIR holds the configured vault's journal and history, not this one's.
            values.pop("RUNTIME_DIR", None)
        values["VAULT_PATH"] = str(vault.absolute())
    chosen = settings.Settings.of(values, file)
    if not chosen.vault_path.is_dir():
        raise SetupError(f"There is no vault at {chosen.vault_path}. Check VAULT_PATH.")
    return Home.open(chosen, seed=False)


def open_to_read(vault: Path | None) -> "Home":
    """Open the vault for one look at its index. The scan for changes starts before the imports."""
    from brain.memory.index.scan import EarlyScan
    from brain.settings_file import resolved, written

    values, file = written({"VAULT_PATH": str(vault)} if vault else None)
    if "VAULT_PATH" not in values:
        return open_vault(vault)  # It says what is missing.
    early = EarlyScan(resolved(values["VAULT_PATH"], file))
    home = open_vault(vault)
    home.index.start_from(early)
    return home


def say(line: str = "") -> None:
    """Print a line that holds text from notes, which must not be able to drive the terminal."""
    click.echo(printable(line))


def say_list(title: str, lines: Sequence[str], limit: int | None = None) -> None:
    if lines:
        say(f"\n{title} ({len(lines)}):")
    for line in lines[:limit]:
        say(f"  {line}")
    if limit and len(lines) > limit:
        say(f"  and {len(lines) - limit} more, which --json lists")


def say_first(title: str, lines: Sequence[str]) -> None:
    """Print the start of a list that may be long, and that `--json` gives whole."""
    say_list(title, lines, limit=20)


def say_json(value: object) -> None:
    click.echo(json.dumps(_plain(value)))


def _plain(value: Any) -> Any:
    """Return the value with its named tuples and dataclasses as dictionaries, for JSON."""
    if isinstance(value, (str, int, float)):
        return value
    if hasattr(value, "_asdict"):
        return value._asdict()
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return vars(value) if is_dataclass(value) else value
