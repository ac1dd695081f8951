"""Opens the vault, and gives a new one the starter notes."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from brain.errors import SetupError
from brain.settings import Settings
from brain.store import Store, changesets
from brain.store.facts import Fact
from brain.vault import disk, presence
from brain.vault.layout import SYNCTHING, Vault
from brain.vault.obsidian.settings import DAILY_NOTES

if TYPE_CHECKING:
    from brain.vault.writer import Writer

STARTER = Path(__file__).with_name("starter")
FOLDERS = ("business/contacts", "business/crm", "projects", "thoughts")
# The vault was empty, and only the git remote can tell whether it is new.
_UNDECIDED = Fact[bool]("vault:undecided", False)


def open_vault_folder(settings: Settings, store: Store, *, seed: bool) -> Vault:
    """Return the vault. With `seed`, one that is new gets the starter notes."""
    vault = Vault(settings.vault_path)
    if settings.obsidian_transport == "rest":
        from brain.vault.obsidian.api import ObsidianApi

        vault = Vault(vault.root, ObsidianApi(settings))
    if not seed or presence.is_away(vault.root, store):
        return vault
    try:
        disk.make_folder(vault.root)
    except OSError as error:
        raise SetupError(
            f"Cannot make {vault.root}: {error.strerror}. Check VAULT_PATH."
        ) from error
    # Syncthing may be about to fill it, and never says when it has nothing to bring.
    if _is_empty(vault.root) and not (vault.root / SYNCTHING).exists():
        writer = _starter_writer(vault, store)
        with writer.lock():
            if settings.vault_git_remote:
                _UNDECIDED.set(store, True)
            elif _is_empty(vault.root):
                _seed(writer)
    presence.remember(vault.root, store)
    return vault


def seed_if_new(vault: Vault, store: Store, remote_has_notes: Callable[[], bool]) -> bool:
    """After a pull, add the starter notes if the remote has none of its own; say if it did."""
    if not _UNDECIDED.get(store):
        return False
    if new := not remote_has_notes():
        writer = _starter_writer(vault, store)
        with writer.lock():
            _seed(writer)
    _UNDECIDED.clear(store)
    return new


def _is_empty(root: Path) -> bool:
    return all(file.name.startswith(".") or file.name == "lost+found" for file in root.iterdir())


def _starter_writer(vault: Vault, store: Store) -> "Writer":
    # Imported late, since a command that only reads opens the vault too.
    from brain.vault.journal import TEMPLATE
    from brain.vault.writer import Writer

    return Writer(vault, store, changesets.STARTER, TEMPLATE)


def _seed(writer: "Writer") -> None:
    root, daily = writer.vault.root, writer.vault.settings.daily_folder
    for file in sorted(STARTER.rglob("*.*")):
        path = file.relative_to(STARTER).as_posix()
        if not os.path.lexists(root / path):
            writer.create(path, file.read_text(encoding="utf-8"))
    for folder in (daily, *FOLDERS):
        disk.make_folder(root / folder)
    # So that "today's note" in Obsidian is the one that we write to.
    if not os.path.lexists(file := root / DAILY_NOTES):
        disk.stage(file, json.dumps({"folder": daily}).encode(), like=file)
        # Where the newer file wins, one that the owner brings later must beat this.
        os.utime(file, (10**9, 10**9))
