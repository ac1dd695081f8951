"""The starter layout for an empty vault."""

from pathlib import Path

from brain.errors import SetupError
from brain.store import Store
from brain.vault import disk
from brain.vault.layout import Vault
from brain.vault.writer import Writer

STARTER = Path(__file__).with_name("starter")
FOLDERS = ("daily", "business/contacts", "business/crm", "projects", "thoughts")


def open_vault(root: Path, store: Store) -> Vault:
    """The vault, made and furnished if it is new. One that holds anything is left as it is."""
    try:
        disk.make_folder(root)
    except OSError as error:
        raise SetupError(f"Cannot make {root}: {error.strerror}. Check VAULT_PATH.") from error
    writer = Writer(Vault(root), store, "starter")
    if _is_empty(root):
        with writer.lock():
            if _is_empty(root):
                _furnish(writer)
    return writer.vault


def _is_empty(root: Path) -> bool:
    return all(file.name.startswith(".") or file.name == "lost+found" for file in root.iterdir())


def _furnish(writer: Writer) -> None:
    for file in sorted(STARTER.rglob("*.*")):
        writer.create(file.relative_to(STARTER).as_posix(), file.read_text(encoding="utf-8"))
    for folder in FOLDERS:
        disk.make_folder(writer.vault.root / folder)
