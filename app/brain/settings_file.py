"""Finds and reads the settings as they are written. `settings.py` checks them."""

import os
from collections.abc import Mapping
from pathlib import Path

from dotenv.parser import parse_stream

from brain.errors import SetupError

SERVER_FILE = Path("/etc/brain/.env")
# Other programs use these names too, and a stray one would change who is billed.
NEVER_FROM_ENVIRONMENT = {
    *("ANTHROPIC_API_KEY", "DEEPSEEK_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"),
    *("DEEPSEEK_URL", "OPENAI_URL", "GEMINI_URL"),
}


def user_file() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config").expanduser() / "brain/.env"


def find_file() -> Path | None:
    """Return the one settings file that is in force, if any. Files are never merged."""
    if chosen := os.environ.get("BRAIN_SETTINGS"):
        return Path(chosen).absolute()
    here = Path(".env").absolute()
    found = [path for path in (here, user_file(), SERVER_FILE) if os.access(path, os.R_OK)]
    found = [path for path in found if path.is_file()]
    # A .env in this folder may be another project's. It wins only if it sets VAULT_PATH.
    if len(found) > 1 and found[0] == here and "VAULT_PATH" not in read_file(here):
        return found[1]
    return next(iter(found), None)


def read_file(file: Path) -> dict[str, str]:
    try:
        with file.open(encoding="utf-8-sig") as stream:
            lines = list(parse_stream(stream))
    except UnicodeError:
        raise SetupError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise SetupError(f"Cannot read the settings in {file}: {error.strerror}.") from None
    if broken := next((line for line in lines if line.error), None):
        raise SetupError(f"{file}, line {broken.original.line}: write it as NAME=value.")
    return {line.key.upper(): line.value or "" for line in lines if line.key}


def _credentials() -> dict[str, str]:
    folder = os.environ.get("CREDENTIALS_DIRECTORY")
    return {file.name: file.read_text() for file in Path(folder).iterdir()} if folder else {}


def written(
    overrides: Mapping[str, str] | None = None, file: Path | None = None
) -> tuple[dict[str, str], Path]:
    """Return every value, whether it names a setting or not, and the settings file.

    Overrides win over the environment, that over systemd credentials, and those over the file.
    """
    # A file that is named here need not exist yet.
    read = find_file() if file is None else file if file.exists() else None
    given = {n: v for n, v in os.environ.items() if n not in NEVER_FROM_ENVIRONMENT}
    given |= overrides or {}
    for name in ("VAULT_PATH", "RUNTIME_DIR", "WORKSPACE"):
        if given.get(name):
            given[name] = str(Path(given[name]).expanduser().absolute())
    values = {
        name: value.strip()
        for source in (read_file(read) if read else {}, _credentials(), given)
        for name, value in source.items()
        if value.strip()
    }
    return values, file or read or user_file()


def resolved(path: str | Path, file: Path) -> Path:
    """Return where a setting's path leads. A relative one starts from the folder of `file`."""
    return (file.parent / os.path.expanduser(path)).resolve()
