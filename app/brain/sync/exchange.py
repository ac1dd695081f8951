"""Runs one sync: commits what changed here, takes in what changed there, and pushes."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from brain.errors import Translatable, os_reason
from brain.lock import locked
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.sync.apply import Applier, Conflict, twins_of
from brain.sync.git import Git, SyncError
from brain.sync.history import History
from brain.sync.lfs import MAX_POINTER, LargeFiles, lfs_failure
from brain.sync.outgoing import MAX_FILE_BYTES, MERGE, Outgoing
from brain.sync.questions import (
    ANSWERS,
    EmptiedRemote,
    IncomingRemoval,
    MassRemoval,
    OutgoingRemoval,
    RewrittenHistory,
)
from brain.sync.remote import Remote, Unreachable, address
from brain.sync.removals import forget_removals, mass_removal, removals
from brain.sync.repair import repair
from brain.sync.repository import Repository
from brain.sync.repository.filters import check_filters, filters_in
from brain.sync.repository.local_only import is_local_only
from brain.sync.repository.staging import Difference
from brain.vault.layout import Vault
from brain.vault.names import is_note
from brain.vault.open import seed_if_new
from brain.vault.verbatim import VerbatimWriter

MAX_ROUNDS = 8
LOCK_SECONDS = 90


class _Pull(BaseModel):
    commit: str
    done: list[str] = []  # The paths that must not be taken in, or not a second time.
    replaces_history: bool = False  # Our commits are dropped, and only their changes are kept.
    follows_from: str | None = None  # The base, if the owner chose to follow a rewritten history.


_PULLING = Fact[_Pull | None]("sync:pulling", None)
_POINTERS = Fact[bool]("sync:pointers", False)  # Whether files of Git LFS have yet to be fetched.
# The last failure for which the repository was checked and found sound. The check reads it all.
_CHECKED = Fact[str]("sync:checked", "")


@dataclass
class SyncResult:
    """What a sync did. It is filled in on the way, so it also tells of one that failed."""

    received: int = 0
    restored: int = 0
    pushed: bool = False
    repaired: bool = False
    conflicts: dict[str, Conflict] = field(default_factory=dict)
    too_large: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    changeset: str = field(default="", compare=False)


def exchange(
    settings: Settings,
    vault: Vault,
    store: Store,
    writer: VerbatimWriter,
    result: SyncResult,
    pulse: Callable[[], None],
) -> None:
    """Sync once. If that fails because the repository is damaged, mend it and sync again."""
    folder, keys = settings.runtime_dir / "sync", settings.runtime_dir / ".ssh"
    url = address(settings.vault_git_remote or "", settings.settings_dir)
    history = History(store, url)

    def run() -> None:
        repository = Repository(vault.root, folder, pulse)
        large = LargeFiles(repository.staging.lfs_folder, MAX_FILE_BYTES)
        remote = Remote(repository.git.with_remote(url, keys), repository.branch, large)
        outgoing = Outgoing(repository, remote, large, store)
        _Exchange(repository, remote, large, outgoing, history, vault, store, writer, result).run()

    try:
        with _sync_lock(folder, pulse):
            try:
                run()
            except (Unreachable, MassRemoval):
                raise
            except SyncError as error:
                git = Git(vault.root, {}, pulse=pulse).with_remote(url, keys)
                if str(error) == _CHECKED.get(store) or not repair(git, history.tips):
                    _CHECKED.set(store, str(error))
                    raise
                result.repaired = True
                run()
            with store.transaction():
                forget_removals(store, is_answered=bool(ANSWERS.get(store)))
                ANSWERS.clear(store)
                _CHECKED.clear(store)
    except OSError as error:
        raise SyncError(
            Translatable(
                "Cannot sync {path}: {reason}.",
                path=error.filename or vault.root,
                reason=os_reason(error),
            )
        ) from error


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
                raise SyncError(Translatable("Another sync is still running."))
            pulse()
            time.sleep(0.05)
        yield


@dataclass
class _Exchange:
    repository: Repository
    remote: Remote
    large_files: LargeFiles
    outgoing: Outgoing
    history: History
    vault: Vault
    store: Store
    writer: VerbatimWriter
    result: SyncResult

    def run(self) -> None:
        self.history.record_upgraded(self.repository)
        self.history.check_branch(self.repository, self.remote)
        try:
            self._exchange_commits()
            # Last, so that no note waits for an attachment.
            if _POINTERS.get(self.store):
                self._fill_pointers()
        finally:
            self.writer.flush()
            self.result.too_large = self.outgoing.too_large
            self.result.unreadable = sorted(self.repository.staging.unreadable)

    def _exchange_commits(self) -> None:
        repository, remote = self.repository, self.remote
        self.outgoing.commit()
        # Until an interrupted pull is finished, its files would pass for changes of our own.
        if (unfinished := _PULLING.get(self.store)) and repository.holds(unfinished.commit):
            self._pull(unfinished)
        tip = remote.tip()
        for _ in range(MAX_ROUNDS):
            if is_new := tip and not repository.has(tip):
                tip = remote.fetch()
            if dropped := self.history.dropped(repository, tip):
                self._replace_history(dropped, tip)
            elif is_new and tip:
                self._pull(_Pull(commit=tip))
            self.history.record(repository.branch, tip)
            self._seed(tip)
            if tip and repository.head != tip:
                self._check_outgoing(tip)
            if repository.head in (tip, None):
                return
            try:
                remote.push(repository.head or "")
            except SyncError as refusal:
                # Whatever git says, only the remote's tip tells if another device was quicker.
                if tip != (tip := remote.tip()):
                    continue
                self.outgoing.push_in_parts(tip, refusal)
            finally:
                if remote.pushed:
                    self.history.record(repository.branch, remote.pushed)
            self.result.pushed = True
            repository.pack()
            return
        raise SyncError(Translatable("The remote keeps changing."))

    def _replace_history(self, dropped: str, tip: str | None) -> None:
        """Start again from the remote's new history, once the owner has said how."""
        if tip is None:
            EmptiedRemote().answer(self.store)
            self.outgoing.commit(parents=[])
            return
        changed = (each.old_path for each in self.repository.differences(dropped, tip) if each.old)
        paths = [path for path in changed if not is_local_only(path)]
        base = dropped if RewrittenHistory(paths).answer(self.store) else None
        self._pull(_Pull(commit=tip, replaces_history=True, follows_from=base))

    def _pull(self, pull: _Pull) -> None:
        repository, store, tip = self.repository, self.store, pull.commit
        base = pull.follows_from or repository.merge_base(repository.head, tip)
        changes = repository.differences(base, tip)
        self._check_filters(changes)
        if (begun := _PULLING.get(store)) and begun.commit == tip:
            pull.done = begun.done
        elif not pull.follows_from:  # Otherwise the owner has just been asked about these files.
            pull.done = self._check_incoming(changes)
        _PULLING.set(store, pull)
        ours = repository.differences(base, repository.head) if base else []
        moved = {each.old_path: each.path for each in ours if each.old_path != each.path}
        twins = twins_of(repository.files(repository.head) if repository.head else (), changes)
        done = set(pull.done)
        # Removals make room. Obsidian's settings come next: they say what a daily note is.
        changes.sort(key=lambda each: (bool(each.new), each.path[:1] != ".", each.path in twins))
        changes_left = [each for each in changes if each.path not in done]
        self._apply(changes_left, Applier(self.writer, store.clock.local(), moved, twins), pull)
        self.result.received += len(changes_left)
        if pull.replaces_history:
            repository.staging.reset(tip)
        else:
            # Otherwise a file that is ignored here would be removed there.
            repository.staging.adopt(changes)
        self.outgoing.commit([tip] if pull.replaces_history else [repository.head, tip], MERGE)
        with store.transaction():
            self.history.record(repository.branch, tip)
            _PULLING.clear(store)
        repository.pack()

    def _apply(
        self, changes: Sequence[Difference], applier: Applier, pull: _Pull | None = None
    ) -> None:
        """Apply each change to the vault, and record in `pull` those that must not be repeated."""
        names = (name for each in changes for name in (each.old, each.new) if name)
        with self.repository.git.blobs(names) as read:

            def blob(name: str) -> bytes:
                content = self.large_files.resolved(read(name))
                if self.large_files.is_pointer(content) and not _POINTERS.get(self.store):
                    _POINTERS.set(self.store, True)
                return content

            def apply(change: Difference) -> None:
                if applier.apply(change, blob) and pull:
                    pull.done.append(change.path)
                    _PULLING.set(self.store, pull)
                self.result.conflicts |= applier.conflicts

            self.writer.for_each(changes, apply)
        self.writer.flush()

    def _check_filters(self, changes: Sequence[Difference]) -> None:
        """Refuse a pull before any file arrives that only a filter could make sense of."""
        for each in changes:
            if each.new and each.path.rpartition("/")[2] == ".gitattributes":
                check_filters(filters_in(self.repository.git("cat-file", "blob", each.new)))

    def _check_incoming(self, changes: Sequence[Difference]) -> list[str]:
        """Ask about a pull that removes much; return the changes that the owner has said no to."""
        root = self.vault.root
        here = [each for each in changes if each.old and os.path.exists(root / each.old_path)]
        removal = mass_removal(self.repository, self.store, here, "HEAD")
        if not removal or IncomingRemoval(removal).answer(self.store):
            return []
        return [each.path for each in removal.changes]

    def _check_outgoing(self, tip: str) -> None:
        """Ask about a push that removes much, and put the files back if the owner keeps them."""
        repository = self.repository
        unsent = repository.differences(tip, repository.head)
        removal = mass_removal(repository, self.store, unsent, tip)
        if removal and not OutgoingRemoval(removal).answer(self.store):
            self._restore(removal.changes, tip)

    def _restore(self, removed: Sequence[Difference], tip: str) -> None:
        """Put files back as they last were, which may be newer than what the remote has."""
        repository, newest = self.repository, {each.old_path: each for each in removed}
        for parent, commit in repository.unsent(tip):
            for each in removals(repository, repository.differences(parent, commit)):
                if each.old_path in newest or self.writer.vault.is_free(each.old_path):
                    newest[each.old_path] = each
        changes = [each.restoration() for each in newest.values()]
        linked = self.outgoing.keep_linked(newest)
        applier = Applier(self.writer, self.store.clock.local())
        self._apply([each for each in changes if each.path not in linked], applier)
        self.result.restored += len(newest.keys() - linked)
        repository.staging.adopt(changes)
        self.outgoing.commit([repository.head])

    def _fill_pointers(self) -> None:
        """Put each file that Git LFS can supply in the place of its pointer."""
        failure, head = None, self.repository.head or ""
        try:
            self.remote.fetch_large_files(head)
        except SyncError as error:
            failure = error
        applier = Applier(self.writer, self.store.clock.local())
        for path in self.repository.files(head):
            self.repository.git.pulse()
            file = self.vault.root / path
            if file.is_file() and file.lstat().st_size <= MAX_POINTER and not is_local_only(path):
                pointer = file.read_bytes()
                if (content := self.large_files.resolved(pointer)) != pointer:
                    with self.writer.lock():
                        applier.put(path, pointer, content)
        self.outgoing.commit()
        if failure:
            raise lfs_failure(failure)
        _POINTERS.clear(self.store)

    def _seed(self, tip: str | None) -> None:
        def has_notes() -> bool:
            paths = self.repository.files(tip) if tip else ()
            return any(is_note(path) and path.lower() != "readme.md" for path in paths)

        if seed_if_new(self.vault, self.store, has_notes):
            self.outgoing.commit()
