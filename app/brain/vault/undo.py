"""Reverses one changeset, and keeps whatever was changed after it."""

from brain.vault.errors import VaultError
from brain.vault.journal import Action, Change
from brain.vault.layout import TRASH
from brain.vault.markdown.merge import merge
from brain.vault.verbatim import fingerprint
from brain.vault.writer import Writer


def reverse(writer: Writer, changeset: str) -> tuple[list[str], list[str]]:
    """Return the paths that were restored, and those that had to be left as they are."""
    undone: list[str] = []
    kept: list[str] = []
    with writer.lock():
        for number, change in reversed(writer.journal.standing(changeset).items()):
            if change.action is Action.JOB:
                continue
            # A note goes back step by step, so it stops at the first step that cannot.
            if {change.path, change.target} & set(kept):
                kept.append(change.path)
                continue
            try:
                _reverse(writer, number, change)
            except VaultError:
                kept.append(change.path)
            else:
                writer.journal.mark_undone(number)
                undone.append(change.path)
    return sorted(set(undone) - set(kept)), sorted(set(kept))


def _reverse(writer: Writer, number: int, change: Change) -> None:
    now = writer.journal.whereabouts(change.target or change.path, since=number)
    trashed = now.startswith(f"{TRASH}/")
    match change.action:
        case Action.MOVE | Action.TRASH if now == change.path:
            pass
        case Action.TRASH if trashed:
            writer.restore(now, change.path)
        case Action.MOVE | Action.TRASH:
            writer.move(now, change.path)
        case Action.CREATE | Action.COPY if trashed or writer.vault.read_bytes(now) is None:
            pass
        case Action.COPY:
            if fingerprint(writer.vault.read_bytes(now) or b"") != change.after:
                raise VaultError("Somebody has changed this file.")
            writer.trash(now)
        case Action.CREATE if writer.vault.read_bytes(now) == change.after:
            writer.trash(now)
        case Action.CREATE if writer.vault.day_of(now) is None:
            raise VaultError("Somebody has built on this note.")
        case _:
            writer.rewrite(now, lambda note: _without(change, note))


def _without(change: Change, note: str) -> str:
    merged = merge((change.after or b"").decode(), (change.before or b"").decode(), note)
    if merged is None:
        raise VaultError("The same lines were changed again.")
    return merged
