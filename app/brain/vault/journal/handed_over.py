"""Tells after a crash whether a change that was handed to Obsidian was made.

Obsidian writes in place and renames nothing, so the note itself has to tell.
"""

from collections.abc import Sequence
from pathlib import Path

from brain.vault import disk
from brain.vault.journal.change import Action, Change
from brain.vault.markdown.merge import merge

# Ends the name of a file whose content is being sent to Obsidian.
HANDED_OVER = ".sent.tmp"


def conclude(staged: Path, changes: Sequence[Change]) -> None:
    """Finish a change that Obsidian has made or begun, so that its staged file is gone."""
    file = staged.with_name(changes[0].path.rpartition("/")[2])
    if not file.is_file():
        return
    wanted, found = staged.read_bytes(), file.read_bytes()
    if wanted.startswith(found):
        disk.rename(staged, file)
    elif all(_shows(change, wanted, found) for change in changes):
        disk.remove(staged)


def _shows(change: Change, wanted: bytes, found: bytes) -> bool:
    """Return whether the change is in a file that the owner may have typed in since."""
    before, after, planned, note = (
        (text or b"").decode(errors="replace").replace("\r\n", "\n")
        for text in (change.before, change.after, wanted, found)
    )
    match change.action:
        case Action.ENTRY:
            # An older wording can hold the new one, and a twin can have the same words.
            old, new = before.strip(), after.strip()
            replaced = new not in old or note.count(old) <= planned.count(old)
            return replaced and note.count(new) >= planned.count(new)
        case Action.EDIT:
            return merge(before, after, note) == merge(before, note, note)
    return after.strip() in note and change.action is Action.CREATE
