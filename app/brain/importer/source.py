"""Finds out which product the old install is, and where its files are."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from brain import settings_file
from brain.errors import BrainError


@dataclass(frozen=True)
class Source:
    folder: Path
    env: dict[str, str]
    is_orion: bool
    vault: Path
    jobs_file: Path | None

    @classmethod
    def at(cls, folder: Path, jobs_file: Path | None) -> Self:
        folder = folder.resolve()
        written = settings_file.read_file(folder / ".env") if (folder / ".env").exists() else {}
        env = {name: value.strip() for name, value in written.items() if value.strip()}
        is_orion = any(name == "OBSIDIAN_VAULT" or name.startswith("ORION_") for name in written)
        name = "OBSIDIAN_VAULT" if is_orion else "VAULT_PATH"
        # An install that was copied from its server names folders that are not on this machine.
        vaults = [_place(folder, env.get(name, "vault")), folder / "vault"]
        if not (vault := next(filter(os.path.isdir, vaults), None)):
            raise BrainError(
                f"There is no vault at {vaults[0]}. Name the folder that holds the old .env, and "
                f"check {name} in it."
            )
        if is_orion:
            found = [folder / "schedule.json", *sorted(folder.glob("*/schedule.json"))]
        else:
            runtime = _place(folder, env.get("RUNTIME_DIR", "~/.dbrain"))
            runtimes = (runtime, folder / ".dbrain", folder.parent / ".dbrain", folder)
            found = [*(place / "cron/jobs.json" for place in runtimes), folder / "jobs.json"]
        jobs_file = jobs_file or next(filter(os.path.isfile, found), None)
        return cls(folder, env, is_orion, vault.resolve(), jobs_file)

    @property
    def product(self) -> str:
        return "ORION" if self.is_orion else "agent-second-brain"

    def holds(self, place: Path) -> bool:
        return any(place.resolve().is_relative_to(own) for own in (self.folder, self.vault))


def read_json(file: Path) -> Any:
    try:
        # Given bytes, `json` handles a BOM and UTF-16 by itself.
        return json.loads(file.read_bytes())
    except json.JSONDecodeError as error:
        fault = f"line {error.lineno}: {error.msg}" if error.doc.strip() else "it is empty"
    except (UnicodeError, RecursionError):
        fault = "save it as UTF-8"
    except OSError as error:
        raise BrainError(f"Cannot read {file}: {error.strerror}.") from None
    raise BrainError(f"{file} is not valid JSON: {fault}.")


def _place(folder: Path, setting: str) -> Path:
    return folder / os.path.expanduser(os.path.expandvars(setting))
