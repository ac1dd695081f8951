"""Indexes the files that have changed, and counts the owner's own edits as uses."""

import threading
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from datetime import tzinfo
from itertools import chain, islice
from sqlite3 import Connection, Row

from brain.memory import usage
from brain.memory.index.columns import NoteKind
from brain.memory.index.parse import NoteParser
from brain.memory.index.writing.loading import Loaded, load
from brain.memory.index.writing.renames import Renames
from brain.memory.index.writing.rows import Indexer
from brain.store import Store
from brain.vault.errors import VaultError
from brain.vault.journal import Journal
from brain.vault.layout import Vault

BATCH, WORTH_A_PROCESS = 2000, 300
LONG_LOG_PAGES = 12_000  # About 100 MB.


def update(
    db: Connection, vault: Vault, store: Store, stale: Mapping[str, int], gone: Sequence[str]
) -> bool:
    """Index the `stale` files and drop the `gone` ones; return whether one waits to be read."""
    indexer, renames = Indexer(db), Renames(db, vault, store)
    former: dict[str, str] = {}  # The paths that are gone, by their notes' digests.
    pace = _few_checkpoints(db) if len(stale) > BATCH else nullcontext()
    with pace, closing(_loaded(vault, stale, store.clock.zone)) as notes:
        # What is gone comes first, so that a renamed note can be known by its content.
        files = chain(((path, None) for path in gone), notes)
        for first in files:
            with db:
                db.execute("BEGIN IMMEDIATE")
                for path, loaded in chain([first], islice(files, BATCH - 1)):
                    old = indexer.row(path)
                    renames.see(path, old, is_gone=not loaded)
                    if loaded:
                        new = indexer.put(path, loaded, old)
                        if new["kind"] == NoteKind.NOTE:
                            _record_use(vault, store, old, new, former)
                    elif old:
                        former[old["digest"]] = path
                        indexer.remove(old)
                indexer.finish()
                renames.record()
    return indexer.has_unread


@contextmanager
def _few_checkpoints(db: Connection) -> Iterator[None]:
    """Let the write-ahead log grow meanwhile, since each checkpoint waits for the disk."""
    ((usual,),) = db.execute("PRAGMA wal_autocheckpoint")
    db.execute(f"PRAGMA wal_autocheckpoint = {LONG_LOG_PAGES}")
    try:
        yield
    finally:
        db.execute(f"PRAGMA wal_autocheckpoint = {usual}")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def _loaded(
    vault: Vault, stale: Mapping[str, int], zone: tzinfo
) -> Generator[tuple[str, Loaded], None, None]:
    parser = NoteParser(vault)
    notes = ((path, load(parser, vault.root, path, stale[path], zone)) for path in sorted(stale))
    if len(stale) > WORTH_A_PROCESS and threading.active_count() == 1:
        from brain.memory.index.writing.prefetch import prefetch

        return prefetch(notes)
    return notes


def _record_use(
    vault: Vault, store: Store, old: Row | None, new: Row, former: Mapping[str, str]
) -> None:
    """Count the owner's own edit as a use, and carry a note's uses over their rename."""
    path = new["path"]
    if old is None and new["digest"] in former:
        usage.copy_usage(store, former[new["digest"]], path)
    elif old and (old["digest"], old["properties"]) != (new["digest"], new["properties"]):
        with suppress(VaultError):
            if not Journal(store).wrote(path, vault.read_bytes(path) or b""):
                usage.touch(store, [path], new["modified"])
