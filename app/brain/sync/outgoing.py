"""Commits what changed here, and pushes as much of it as the remote takes."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from brain.store import Store
from brain.store.facts import Fact
from brain.sync.git import SyncError
from brain.sync.lfs import LargeFiles, lfs_failure
from brain.sync.remote import Remote
from brain.sync.repository import Repository
from brain.sync.repository.staging import Difference
from brain.vault.names import is_note

# GitHub's limit is 100 MB. If a remote refuses a smaller file, that size is the limit for a day.
MAX_FILE_BYTES = 95 * 2**20
SMALL_FILE_BYTES = 100 * 2**10
LIMIT_KEPT_SECONDS = 86400
UPDATE, MERGE = "Update notes", "Merge changes from another device"

_LIMIT = Fact[tuple[int, float]]("sync:limit", (MAX_FILE_BYTES, 0))  # In bytes, and until when.
# Files that the owner chose to keep on the remote, though their folder here is now a symlink.
_LINKED = Fact[list[str]]("sync:linked", [])


@dataclass
class Outgoing:
    repository: Repository
    remote: Remote
    large_files: LargeFiles
    store: Store
    too_large: list[str] = field(default_factory=list)

    def commit(self, parents: Sequence[str | None] | None = None, message: str = UPDATE) -> None:
        """Commit the vault on top of the head if it has changed, or else on these parents."""
        repository = self.repository
        limit, until = _LIMIT.get(self.store)
        limit = limit if self.store.clock.now() < until else MAX_FILE_BYTES
        staged, large = self._stage(lambda _, size: size >= limit)
        self.too_large = sorted(large)
        if staged or parents is not None:
            parents = [repository.head] if parents is None else parents
            repository.advance(repository.commit(parents, message))

    def keep_linked(self, paths: Collection[str]) -> set[str]:
        """Have those of these files that lie behind a symlink count as unchanged; return them."""
        root, known = os.path.realpath(self.repository.root), _LINKED.get(self.store)
        linked = {p for p in (*known, *paths) if os.path.realpath(f"{root}/{p}") != f"{root}/{p}"}
        if sorted(linked) != known:
            _LINKED.set(self.store, sorted(linked))
        return linked

    def push_in_parts(self, tip: str | None, refusal: SyncError) -> None:
        """Send the notes, then as many files as the remote takes: it may have refused for size.

        Our unsent commits are replaced, since a file that is in any of them would be sent.
        """
        repository = self.repository
        parents = [*repository.parents_of_unsent(tip), tip]
        if repository.head in parents:
            raise refusal
        repository.staging.adopt(
            filter(self._is_unsent_heavy, repository.differences(repository.head, tip))
        )
        _, heavy = self._stage(self._is_heavy)
        self._send(parents)
        waiting = [sorted((p for p in heavy if heavy[p] < MAX_FILE_BYTES), key=heavy.__getitem__)]
        while waiting and (batch := waiting.pop()):
            try:
                repository.staging.stage(batch)
                self._send([repository.head])
            except SyncError as error:
                repository.staging.reset(repository.head)
                if self.remote.tip() != repository.head:
                    raise
                if max(heavy[path] for path in batch) < SMALL_FILE_BYTES:
                    raise lfs_failure(error) from None
                if len(batch) == 1:
                    _LIMIT.set(
                        self.store, (heavy[batch[0]], self.store.clock.now() + LIMIT_KEPT_SECONDS)
                    )
                    break
                waiting += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        self.commit()

    def _stage(self, waits: Callable[[str, int], bool]) -> tuple[bool, dict[str, int]]:
        """Stage each change that need not wait; return if there was one, and the others' sizes."""
        linked = self.keep_linked(())
        changed = {
            p: size for p, size in self.repository.staging.changed().items() if p not in linked
        }
        large = {path: size for path, size in changed.items() if size and waits(path, size)}
        gone = {path for path, size in changed.items() if size is None}
        self.repository.staging.stage(changed.keys() - gone - large.keys(), gone)
        return len(changed) > len(large), large

    def _is_heavy(self, path: str, size: int) -> bool:
        """Return whether a remote may refuse this file. Git LFS has a quota for any size."""
        return size >= SMALL_FILE_BYTES or (
            not is_note(path) and path[0] != "." and self.large_files.exist
        )

    def _is_unsent_heavy(self, unsent: Difference) -> bool:
        file = self.repository.root / unsent.old_path
        is_new = unsent.old != unsent.new and file.is_file()
        return is_new and self._is_heavy(unsent.old_path, file.stat().st_size)

    def _send(self, parents: Sequence[str | None]) -> None:
        """Push a commit of the index, and only then move the branch to it."""
        commit = self.repository.commit(parents, UPDATE)
        self.remote.push(commit)
        self.repository.advance(commit)
