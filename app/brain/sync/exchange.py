"""One sync: commit what changed here, take in what changed there, and push."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.store.lock import locked
from brain.sync.apply import Applier, Conflict, twins_of
from brain.sync.git import SyncError
from brain.sync.lfs import MAX_POINTER, LargeFiles
from brain.sync.remote import Remote, address
from brain.sync.repository import Difference, Repository, check_filters, filters_in, stays_here
from brain.vault.layout import Vault
from brain.vault.open import seed_if_new
from brain.vault.resolver import is_note
from brain.vault.verbatim import VerbatimWriter

MAX_ROUNDS = 8
LOCK_SECONDS = 90
# GitHub's limit is 100 MB. If a remote refuses a smaller file, that size is the limit for a day.
MAX_FILE_BYTES = 95 * 2**20
SMALL_FILE_BYTES = 100 * 2**10
LIMIT_KEPT_SECONDS = 86400
# A pull asks before it removes a fifth of the files, or MANY. Fewer than FEW go without asking.
FEW_REMOVALS, MANY_REMOVALS = 5, 100
_EMPTY = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"


class _Pull(BaseModel):
    commit: str
    done: list[str]  # The paths that must not be taken in a second time.


_LIMIT = Fact[tuple[int, float]]("sync:limit", (MAX_FILE_BYTES, 0))  # In bytes, and until when.
_PULLING = Fact[_Pull | None]("sync:pulling", None)
_ANSWER = Fact[dict[str, bool]]("sync:answer", {})  # For a question's name: whether to remove.
_POINTERS = Fact[bool]("sync:pointers", False)  # Whether files of Git LFS have yet to be fetched.


class MassRemoval(SyncError):
    def __init__(self, paths: Sequence[str], total: int) -> None:
        super().__init__(
            f"The remote would remove or empty {len(paths)} of {total} files, so sync has stopped."
            " Go on with `brain sync --keep` or `brain sync --remove`."
        )
        self.paths, self.total = paths, total
        self.name = hashlib.sha256(repr(sorted(paths)).encode()).hexdigest()[:12]


def _lfs_failure(cause: SyncError) -> SyncError:
    return SyncError(f"The notes are in sync, but some files in Git LFS are not. {cause}")


def answer_removal(store: Store, name: str, *, remove: bool) -> None:
    """An answer holds for exactly the files that were asked about, and once."""
    _ANSWER.set(store, {name: remove})


@dataclass
class SyncResult:
    """Filled in as the sync goes, so it also tells of one that failed half way."""

    received: int = 0
    pushed: bool = False
    conflicts: dict[str, Conflict] = field(default_factory=dict)
    too_large: list[str] = field(default_factory=list)


def exchange(
    settings: Settings,
    vault: Vault,
    store: Store,
    writer: VerbatimWriter,
    outcome: SyncResult,
    pulse: Callable[[], None],
) -> None:
    folder, keys = settings.runtime_dir / "sync", settings.runtime_dir / ".ssh"
    try:
        with _sync_lock(folder, pulse):
            repository = Repository(vault.root, folder, pulse)
            url = address(settings.vault_git_remote or "", settings.settings_dir)
            large = LargeFiles(repository.lfs_folder, MAX_FILE_BYTES)
            remote = Remote(repository.git.with_remote(url, keys), repository.branch, large)
            now = store.clock.local()
            _Exchange(repository, remote, large, vault, store, writer, outcome, now).run()
    except OSError as error:
        raise SyncError(f"Cannot sync {error.filename or vault.root}: {error.strerror}.") from error


@contextmanager
def _sync_lock(folder: Path, pulse: Callable[[], None]) -> Iterator[None]:
    folder.mkdir(mode=0o700, exist_ok=True)
    deadline = time.monotonic() + LOCK_SECONDS
    with ExitStack() as stack:
        while True:
            with suppress(BlockingIOError):
                stack.enter_context(locked(folder, wait=False))
                break
            if time.monotonic() > deadline:
                raise SyncError("Another sync is still running.")
            pulse()
            time.sleep(0.05)
        yield


@dataclass
class _Exchange:
    repository: Repository
    remote: Remote
    large_files: LargeFiles
    vault: Vault
    store: Store
    writer: VerbatimWriter
    outcome: SyncResult
    now: datetime

    def run(self) -> None:
        try:
            self._exchange_commits()
            # Last, so that no note waits for an attachment.
            if _POINTERS.get(self.store):
                self._fill_pointers()
        finally:
            self.writer.flush()

    def _exchange_commits(self) -> None:
        repository = self.repository
        self._commit()
        # Until an interrupted pull is finished, its files would pass for changes of our own.
        unfinished = _PULLING.get(self.store)
        if unfinished and repository.git.ask("cat-file", "-e", unfinished.commit) is not None:
            self._pull(unfinished.commit)
        tip = self.remote.tip()
        for _ in range(MAX_ROUNDS):
            if tip and not repository.has(tip):
                self._pull(tip := self.remote.fetch())
            self._seed(tip)
            if repository.head in (tip, None):
                return
            try:
                self.remote.push(repository.head or "")
            except SyncError as refusal:
                # Whatever git says, only the remote's tip tells if another device was quicker.
                if tip != (tip := self.remote.tip()):
                    continue
                self._push_in_parts(tip, refusal)
            self.outcome.pushed = True
            repository.pack()
            return
        raise SyncError("The remote keeps changing.")

    def _commit(self, merged: str | None = None) -> None:
        limit, until = _LIMIT.get(self.store)
        limit = limit if self.store.clock.now() < until else MAX_FILE_BYTES
        staged, large = self._stage(lambda _, size: size >= limit)
        self.outcome.too_large = sorted(large)
        if staged or merged:
            message = "Merge changes from another device" if merged else "Update notes"
            self.repository.advance(self.repository.commit([self.repository.head, merged], message))

    def _stage(self, waits: Callable[[str, int], bool]) -> tuple[bool, dict[str, int]]:
        """Stage each change that need not wait; return if there was one, and the others' sizes."""
        changed = self.repository.changed()
        large = {path: size for path, size in changed.items() if size and waits(path, size)}
        gone = {path for path, size in changed.items() if size is None}
        self.repository.stage(changed.keys() - gone - large.keys(), gone)
        return len(changed) > len(large), large

    def _pull(self, tip: str) -> None:
        repository, store = self.repository, self.store
        base = repository.shared_with(tip)
        changes = repository.differences(base, tip)
        self._check_rules(changes)
        progress = _PULLING.get(store)
        if progress is None or progress.commit != tip:
            progress = _Pull(commit=tip, done=self._kept_removals(changes))
            _PULLING.set(store, progress)
        ours = repository.differences(base, repository.head) if base else []
        moved = {each.old_path: each.path for each in ours if each.old_path != each.path}
        twins = twins_of(repository.files(repository.head) if repository.head else (), changes)
        done = set(progress.done)
        # Removals make room. Obsidian's settings come next: they say what a daily note is.
        changes.sort(key=lambda each: (bool(each.new), each.path[:1] != ".", each.path in twins))
        names = (name for each in changes for name in (each.old, each.new) if name)
        with repository.git.blobs(names) as read:

            def blob(name: str) -> bytes:
                content = self.large_files.resolved(read(name))
                if self.large_files.is_pointer(content) and not _POINTERS.get(store):
                    _POINTERS.set(store, True)
                return content

            applier = Applier(self.writer, self.now, moved, twins)
            for change in changes:
                if change.path not in done and applier.apply(change, blob):
                    progress.done.append(change.path)
                    _PULLING.set(store, progress)
                self.outcome.conflicts |= applier.conflicts
        self.writer.flush()
        self.outcome.received += len(changes)
        # Otherwise a file that is ignored here would be removed there.
        repository.adopt(changes)
        self._commit(merged=tip)
        with store.transaction():
            _PULLING.clear(store)
            _ANSWER.clear(store)
        repository.pack()

    def _check_rules(self, changes: Sequence[Difference]) -> None:
        """Before any file arrives that only a filter could make sense of."""
        for each in changes:
            if each.new and each.path.rpartition("/")[2] == ".gitattributes":
                check_filters(filters_in(self.repository.git("cat-file", "blob", each.new)))

    def _fill_pointers(self) -> None:
        """Put each file that Git LFS can supply in the place of its pointer."""
        failure, head = None, self.repository.head or ""
        try:
            self.remote.fetch_large_files(head)
        except SyncError as error:
            failure = error
        applier = Applier(self.writer, self.now)
        for path in self.repository.files(head):
            self.repository.git.pulse()
            file = self.vault.root / path
            if file.is_file() and file.lstat().st_size <= MAX_POINTER and not stays_here(path):
                pointer = file.read_bytes()
                if (content := self.large_files.resolved(pointer)) != pointer:
                    with self.writer.lock():
                        applier.put(path, pointer, content)
        self._commit()
        if failure:
            raise _lfs_failure(failure)
        _POINTERS.clear(self.store)

    def _kept_removals(self, changes: Sequence[Difference]) -> list[str]:
        """The removals that the owner has said no to. Raises if they have yet to be asked."""
        losses = [
            each.path
            for each in changes
            if each.old not in (None, _EMPTY) and each.new in (None, _EMPTY)
            if each.path[0] != "." and os.path.exists(self.vault.root / each.path)
        ]
        if len(losses) < FEW_REMOVALS:
            return []
        total = sum(path[0] != "." for path in self.repository.files("HEAD"))
        if len(losses) < min(max(FEW_REMOVALS, total / 5), MANY_REMOVALS):
            return []
        question = MassRemoval(losses, total)
        if (remove := _ANSWER.get(self.store).get(question.name)) is None:
            raise question
        return [] if remove else losses

    def _seed(self, tip: str | None) -> None:
        def has_notes() -> bool:
            paths = map(str.lower, self.repository.files(tip) if tip else ())
            return any(path.endswith(".md") and path != "readme.md" for path in paths)

        if seed_if_new(self.vault, self.store, has_notes):
            self._commit()

    def _push_in_parts(self, tip: str | None, refusal: SyncError) -> None:
        """The remote may have refused for size: send the notes, then as many files as it takes.

        Our unsent commits are replaced, since a file that is in any of them would be sent.
        """
        repository = self.repository
        footing = [*repository.footing(tip), tip]
        if repository.head in footing:
            raise refusal
        repository.adopt(filter(self._holds_up, repository.differences(repository.head, tip)))
        _, heavy = self._stage(self._is_heavy)
        self._send(footing)
        waiting = [sorted((p for p in heavy if heavy[p] < MAX_FILE_BYTES), key=heavy.__getitem__)]
        while waiting and (batch := waiting.pop()):
            try:
                repository.stage(batch)
                self._send([repository.head])
            except SyncError as error:
                repository.reset(repository.head)
                if self.remote.tip() != repository.head:
                    raise
                if max(heavy[path] for path in batch) < SMALL_FILE_BYTES:
                    raise _lfs_failure(error) from None
                if len(batch) == 1:
                    _LIMIT.set(
                        self.store, (heavy[batch[0]], self.store.clock.now() + LIMIT_KEPT_SECONDS)
                    )
                    break
                waiting += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        self._commit()

    def _is_heavy(self, path: str, size: int) -> bool:
        """Git LFS has a server and a quota of its own, which may refuse a file of any size."""
        return size >= SMALL_FILE_BYTES or (
            not is_note(path) and path[0] != "." and self.large_files.exist
        )

    def _holds_up(self, unsent: Difference) -> bool:
        file = self.vault.root / unsent.old_path
        is_new = unsent.old != unsent.new and file.is_file()
        return is_new and self._is_heavy(unsent.old_path, file.stat().st_size)

    def _send(self, parents: Sequence[str | None]) -> None:
        """The branch moves only to what the remote has taken."""
        commit = self.repository.commit(parents, "Update notes")
        self.remote.push(commit)
        self.repository.advance(commit)
