"""Edits notes by the thousand, as safely as one, but with a flush and a commit for each batch."""

import json
import os
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from brain.store import Store
from brain.vault import disk
from brain.vault.journal import Author, Change, Journal
from brain.vault.layout import NOTE_LIMIT

# Fewer edits than this are not worth a flush of the whole disk.
MIN_EDITS, MAX_EDITS = 50, 2000


class Batches:
    """Makes one author's edits. Use it with the vault's lock held, and the journal settled."""

    def __init__(self, root: Path, store: Store, changeset: str, author: Author, name: str) -> None:
        """The staged files' names start with `name`."""
        self._root, self._store, self._journal = root, store, Journal(store)
        self._changeset, self._author, self._name = changeset, author, name
        self._list = store.path.with_name("staged.json")

    def edit(self, edits: Iterable[Change]) -> set[str]:
        """Make those of the edits that meet no trouble; return their paths."""
        done: set[str] = set()
        rest = iter(edits)
        while len(batch := list(islice(rest, MAX_EDITS))) >= MIN_EDITS:
            try:
                with suppress(OSError):
                    self._make(batch, done)
            finally:
                # A staged file is the evidence that a change was not made: settle first.
                self._journal.settle()
                self.clear()
        return done

    def clear(self) -> None:
        """Remove the staged files that a batch has left, as after a crash."""
        if os.path.lexists(self._list):
            with suppress(ValueError):  # It was cut short, and so nothing was staged.
                for file in filter(os.path.lexists, json.loads(self._list.read_bytes())):
                    os.unlink(file)
            self._list.unlink()

    def _make(self, edits: Sequence[Change], done: set[str]) -> None:
        files = [f"{self._root}/{edit.path}" for edit in edits]
        names = [f"{os.path.dirname(file)}/{self._name}-{n}.tmp" for n, file in enumerate(files)]
        self._list.write_text(json.dumps(names))
        staged = [each for each in zip(edits, files, names, strict=True) if _stage(*each)]
        os.sync()
        with self._store.transaction():
            for edit, _, name in staged:
                self._journal.record(self._changeset, self._author, edit, name)
        try:
            for edit, file, name in staged:
                if disk.read(file) == edit.before:
                    os.replace(name, file)
                    done.add(edit.path)
        finally:
            for folder in set(map(os.path.dirname, files)):
                disk.flush(Path(folder))


def _stage(edit: Change, file: str, name: str) -> bool:
    """Write the file that is to replace a note, with its permissions; return whether it could."""
    content = edit.after or b""
    with suppress(OSError):
        if stat.S_ISREG(mode := os.lstat(file).st_mode) and len(content) <= NOTE_LIMIT:
            with open(name, "xb", buffering=0) as stream:
                os.fchmod(stream.fileno(), stat.S_IMODE(mode))
                return stream.write(content) == len(content)
    return False
