"""Makes every change to the vault: atomic, locked and journalled. It never deletes."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import time
from functools import cache
from itertools import count
from pathlib import Path, PurePosixPath

from brain.errors import Translatable
from brain.lock import locked
from brain.store import Store
from brain.text.encodings import keeping_lone_cr
from brain.vault import disk, presence
from brain.vault.diff.fingerprint import Fingerprint, head_of
from brain.vault.errors import VaultError, cannot_write
from brain.vault.journal import Action, Author, Change, Journal, Role
from brain.vault.journal.batch import Batches
from brain.vault.journal.handed_over import HANDED_OVER
from brain.vault.layout import AGENT_CONFIG, NOTE_LIMIT, TRASH, Vault
from brain.vault.markdown import daily
from brain.vault.names import numbered, safe_name, twin_of

RACE_ATTEMPTS = 5
Plan = Callable[[bytes | None], tuple[bytes, Sequence[Change]]]


class Overtaken(Exception):
    """Another program changed the file between our read and our write."""


class Writer:
    """Makes one author's changes in one changeset. Use each from one thread at a time."""

    def __init__(
        self,
        vault: Vault,
        store: Store,
        changeset: str,
        author: Author,
        *,
        may_configure: bool = False,
    ) -> None:
        """Set `may_configure` to allow writes in `.claude/`, for a call that the owner approved."""
        self.vault = vault
        self.changeset, self.author = changeset, author
        self._store, self.journal = store, Journal(store)
        self._may_configure = may_configure
        self._holding = False
        # One name for each journal, so that the next write clears what a crash left.
        self._temporary = f".brain-{hashlib.sha256(bytes(store.path)).hexdigest()[:8]}"
        self._batches = Batches(vault.root, store, changeset, author, self._temporary)

    def create(self, path: str, text: str) -> str:
        """Make a note; return its path, spelt as the folders that exist are."""
        with self.lock():
            path = self._vacant(path)
            content = text.encode()

            def plan(before: bytes | None) -> tuple[bytes, list[Change]]:
                if before is not None:
                    raise _taken(path)
                return content, [Change(Action.CREATE, path, after=content)]

            self._write(path, plan)
            return path

    def rewrite(self, path: str, change: Callable[[str], str]) -> bool:
        """Apply `change` to the note's present text; return whether that made a difference."""
        path = self._allowed(path)

        def plan(before: bytes | None) -> tuple[bytes, list[Change]]:
            if before is None:
                raise _missing(path)
            try:
                after = keeping_lone_cr(before.decode(), change).encode()
            except UnicodeDecodeError:
                raise VaultError(
                    Translatable("{path} is not UTF-8 text, so it was left alone.", path=path)
                ) from None
            return after, [Change(Action.EDIT, path, before, after)] if after != before else []

        with self.lock():
            return self._write(path, plan)

    def replace(self, path: str, content: bytes, expected: bytes) -> None:
        """Replace a file's bytes, unless they are no longer those that were expected."""
        path = self._allowed(path)

        def plan(before: bytes | None) -> tuple[bytes, list[Change]]:
            if before != expected:
                raise VaultError(
                    Translatable("{path} has just been changed. Try again.", path=path)
                )
            return content, [Change(Action.EDIT, path, before, content)]

        with self.lock():
            self._write(path, plan)

    def replace_many(self, edits: Iterable[tuple[str, bytes, bytes]]) -> set[str]:
        """Quickly turn many files' old bytes into new ones; return the paths where that was done.

        It leaves a few edits, and any that meets trouble. Make those one by one, to learn why.
        """

        @cache
        def is_plain(folder: str) -> bool:
            try:
                return self._allowed(f"{folder}note") == f"{folder}note"
            except VaultError:
                return False

        if self.vault.obsidian:
            return set()
        with self.lock():
            return self._batches.edit(
                Change(Action.EDIT, path, before, after)
                for path, before, after in edits
                if "/." not in f"/{path}" and is_plain(path[: path.rfind("/") + 1])
            )

    def put_entries(self, path: str, entries: Mapping[str, str]) -> None:
        """Write each keyed entry into a daily note once, in its newest wording.

        If the owner has since changed the old wording by hand, that stays and the new one is added.
        """
        path = self._allowed(path)

        def plan(before: bytes | None) -> tuple[bytes, list[Change]]:
            note, encoding = _decoded(path, before or b"")
            if before is None and (first := daily.entries("".join(entries.values()))):
                at = time.fromisoformat(first[0].time)
                note = self.vault.new_daily_note(path, at, self._store.clock.zone)
            note, changes = self._with_entries(path, note, entries)
            return note.encode(encoding, "surrogateescape"), changes

        with self.lock():
            self._write(path, plan)

    def attach(self, path: str, content: bytes) -> None:
        """Save a file as it was sent. Safe to repeat."""
        with self.lock():
            file = self.vault.root / self._allowed(path)
            if not (file.is_file() and file.read_bytes() == content):
                path = self._vacant(path)
                change = Change(Action.ATTACH, path, fingerprint=Fingerprint.of(content))
                try:
                    self._swap(path, content, [change], expected=None)
                except Overtaken:
                    raise _taken(path) from None

    def move(self, path: str, target: str) -> str:
        with self.lock():
            path = self._allowed(path)
            return self._relocate(Action.MOVE, path, self._vacant(target, moving=path))

    def trash(self, path: str) -> str:
        with self.lock():
            path = self._allowed(path)
            if (self.vault.root / TRASH).is_symlink():
                raise VaultError(
                    Translatable("{path} is a symlink, so nothing is put into it.", path=TRASH)
                )
            return self._relocate(Action.TRASH, path, self._place_in_trash(path))

    def _place_in_trash(self, path: str) -> str:
        """Return a free name. One that an undo would look for is taken, even in an empty trash."""
        places = (self.vault.locate(numbered(f"{TRASH}/{path}", n)) for n in count(1))
        free = (place for place in places if not os.path.lexists(self.vault.root / place))
        return next(place for place in free if not self.journal.has_moved_to(place))

    def restore(self, path: str, former: str) -> str:
        """Move a file back to a name that it had, which may be in the trash or not portable."""
        with self.lock():
            path, former = self.vault.locate(path), self.vault.locate(former)
            if (occupant := self.vault.occupant(former)) not in (None, path):
                raise _taken(occupant)
            action = Action.TRASH if former.startswith(f"{TRASH}/") else Action.MOVE
            return self._relocate(action, path, former)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Lock the vault against other writers. It may nest, to span several changes."""
        if self._holding:
            yield
            return
        root = self.vault.root
        presence.require(root, self._store, may_be_empty=self.author.role is Role.SYNC)
        try:
            with locked(root):
                self._holding = True
                self.journal.settle()
                self._batches.clear()
                yield
                presence.remember(root, self._store)
        except OSError as error:
            raise cannot_write(error) from error
        finally:
            self._holding = False

    def _with_entries(
        self, path: str, note: str, entries: Mapping[str, str]
    ) -> tuple[str, list[Change]]:
        written = self.journal.entries_in(path) if any(map(self.journal.latest, entries)) else {}
        changes, added = [], []
        for key, entry in entries.items():
            old = written.get(key)
            if old and (entry := daily.with_time_of(old, entry)) == old:
                continue
            if old and (revised := daily.revise(note, written, key, entry)):
                note, shown = revised
                written[key] = entry
                changes.append(Change(Action.ENTRY, path, old.encode(), entry.encode(), key=key))
                if shown != entry:
                    # Its links have followed a move. Unjournalled, those lines would seem typed.
                    changes.append(Change(Action.ENTRY, path, entry.encode(), shown.encode()))
            else:
                added.append(entry)
                changes.append(Change(Action.ENTRY, path, after=entry.encode(), key=key))
        return daily.append(note, "".join(added)) if added else note, changes

    def _write(self, path: str, plan: Plan) -> bool:
        for _ in range(RACE_ATTEMPTS):
            before = self.vault.read_bytes(path)
            after, changes = plan(before)
            if not changes:
                return False
            if len(after) > NOTE_LIMIT:
                raise VaultError(
                    Translatable(
                        "{path} would be over the limit of {limit} MB a note.",
                        path=path,
                        limit=NOTE_LIMIT >> 20,
                    )
                )
            with suppress(Overtaken):
                self._swap(path, after, changes, expected=before)
                return True
        raise VaultError(
            Translatable("Another program keeps changing {path}. Try again in a moment.", path=path)
        )

    def _swap(
        self, path: str, content: bytes, changes: Sequence[Change], expected: bytes | None
    ) -> None:
        file = self.vault.root / path
        if self._through_obsidian(path, content, changes, expected):
            return
        with self._staged(file, content, changes, ".tmp") as temporary:
            if self.vault.read_bytes(path) != expected:
                raise Overtaken
            disk.rename(temporary, file)

    @contextmanager
    def _staged(
        self, file: Path, content: bytes, changes: Sequence[Change], suffix: str
    ) -> Iterator[Path]:
        temporary = file.with_name(self._temporary + suffix)
        try:
            disk.stage(temporary, content, like=file)
            with self.journal.recording(self.changeset, self.author, changes, temporary):
                yield temporary
        except BaseException:
            # The file is the evidence that the change was not made: settle before removing it.
            self.journal.settle()
            with suppress(OSError):
                temporary.unlink()
            raise

    def _through_obsidian(
        self, path: str, content: bytes, changes: Sequence[Change], expected: bytes | None
    ) -> bool:
        """Write through Obsidian's REST API, if that is set up; return whether it worked."""
        if (obsidian := self.vault.obsidian) is None:
            return False
        from brain.vault.obsidian.api import Unavailable

        file, newest = self.vault.root / path, self.journal.newest(self.changeset, path)
        with suppress(Unavailable):
            # If it sees something else there, the note has just changed or it has another vault.
            if obsidian.read(path) != expected or not (expected or obsidian.has(self.vault.root)):
                return False
            with self._staged(file, content, changes, HANDED_OVER) as temporary:
                if self.vault.read_bytes(path) != expected:
                    self.journal.withdraw(str(temporary))
                    raise Overtaken
                obsidian.write(path, content)
                if not file.is_file() or file.read_bytes() == expected:
                    raise Unavailable
                disk.flush(file)
                disk.remove(temporary)
        # The answer may be all that was lost, and then the journal has kept the change.
        return self.journal.newest(self.changeset, path) != newest

    def _relocate(self, action: Action, path: str, target: str) -> str:
        file = self.vault.root / path
        if not file.is_file():
            raise _missing(path)
        change = Change(action, path, target=target, fingerprint=Fingerprint.of(head_of(file)))
        with self.journal.recording(self.changeset, self.author, [change], file):
            disk.rename(file, self.vault.root / target)
        return target

    def _allowed(self, path: str) -> str:
        path = self.vault.locate(path)
        parts = PurePosixPath(path).parts
        if self._may_configure and parts[0] == AGENT_CONFIG:
            parts = parts[1:]
        if any(part.startswith(".") for part in parts):
            raise VaultError(
                Translatable(
                    "{path} is hidden or in a hidden folder, which is off limits.", path=path
                )
            )
        return path

    def _vacant(self, path: str, moving: str | None = None) -> str:
        """Check that a new file may take this name on every device, whatever their view of case."""
        *folders, name = PurePosixPath(self._allowed(path)).parts
        place = PurePosixPath()
        for part in folders:
            place /= twin_of(self.vault.root / place / part) or _portable(part)
        twin = twin_of(self.vault.root / place / name)
        if twin and (twin == name or str(place / twin) != moving):
            raise _taken(str(place / twin))
        return self._allowed(str(place / _portable(name)))


def _decoded(path: str, content: bytes) -> tuple[str, str]:
    """Return a note's text, and the encoding in which its bytes pass through unchanged."""
    wide = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
    encoding = next((name for name in wide if content.startswith("\ufeff".encode(name))), "utf-8")
    try:
        return content.decode(
            encoding, "surrogateescape" if encoding == "utf-8" else "strict"
        ), encoding
    except UnicodeDecodeError:
        raise VaultError(
            Translatable(
                "{path} is damaged {encoding} text. Save it as UTF-8.", path=path, encoding=encoding
            )
        ) from None


def _portable(name: str) -> str:
    if name != AGENT_CONFIG and safe_name(name) != name:
        raise VaultError(
            Translatable(
                "The name {name!r} breaks links or sync. Try {other!r}.",
                name=name,
                other=safe_name(name),
            )
        )
    return name


def _taken(path: str) -> VaultError:
    return VaultError(
        Translatable(
            "{path} already exists. Add to it or edit it, or choose another name.", path=path
        )
    )


def _missing(path: str) -> VaultError:
    return VaultError(Translatable("There is no file at {path}.", path=path))
