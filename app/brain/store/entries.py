"""The `entries` table. An entry is one item of a daily note, made of one or more messages.

Any change to it raises its `revision`. `written`, `filed` and `reviewed` are the revisions that
the daily note, the agent and the nightly pass have caught up with.
"""

from enum import StrEnum

from brain.store import Bell, retry
from brain.store.origin import Address, Trust
from brain.store.table import ChatRecord, Table

# Spelt as in the index `entries_open`, or SQLite will not use that.
_OPEN = "state != 'filed'"


class EntryState(StrEnum):
    WAITING = "waiting"  # For a turn, which it gets no sooner than `due_at`.
    FILING = "filing"  # The open turn has it.
    HELD = "held"  # The nightly pass has it, until `due_at` at the latest.
    FAILED = "failed"  # Every try failed. It waits for /retry, an edit or the nightly pass.
    FILED = "filed"


class Entry(ChatRecord, frozen=True):
    message_id: int  # Of its newest message, which a reply answers.
    sent_at: float
    received_at: float
    note: str
    trust: Trust
    state: EntryState
    due_at: float
    revision: int
    written: int
    filed: int
    reviewed: int
    kind: str  # As last written, and so is `text`.
    text: str
    person: str  # Who sent it. With one person, it is empty.
    failures: int
    excused: int | None  # How many of those failures are put down to an outage.

    @property
    def is_set_aside(self) -> bool:
        """Whether it has failed so often that the owner has been told."""
        return self.failures >= retry.REPORT_AT


class Entries(Table[Entry]):
    name, record = "entries", Entry

    def unwritten(self) -> list[Entry]:
        return self._select("written < revision ORDER BY id")

    def unfiled(self) -> list[Entry]:
        return self._select(f"{_OPEN} ORDER BY id")

    def waiting(self) -> list[Entry]:
        """Return those that a turn may take once they are due. A hold ends when it is due."""
        return self._select(f"{_OPEN} AND state IN ('waiting', 'held') ORDER BY id")

    def unreviewed(self) -> list[Entry]:
        return self._select("reviewed < revision ORDER BY id")

    def count_unfiled(self) -> int:
        return self._count(_OPEN)

    def has_any_from(self, chat: Address) -> bool:
        return self._first("channel = ? AND chat = ?", *chat) is not None

    def count_in(self, note: str) -> int:
        return self._count("note = ?", note)

    def add(
        self,
        origin: Address,
        message_id: int,
        sent_at: float,
        note: str,
        trust: Trust,
        due_at: float | None,
    ) -> int:
        """Add a WAITING entry. With no `due_at` there is nothing to file, and it is FILED."""
        self._store.ring(Bell.DAILY_WRITER, origin.channel)
        return self._insert(
            **origin._asdict(),
            message_id=message_id,
            sent_at=sent_at,
            received_at=self._now(),
            note=note,
            trust=trust,
            state=EntryState.FILED if due_at is None else EntryState.WAITING,
            filed=due_at is None,
            due_at=due_at or 0,
            kind="",
            text="",
        )

    def add_message(self, entry_id: int, message_id: int, trust: Trust, due_at: float) -> None:
        """Take in an edit or a further message. A FILED or FAILED entry is WAITING again."""
        entry = self.get(entry_id)
        self._revise(
            entry,
            reopens=entry.state in (EntryState.FILED, EntryState.FAILED),
            message_id=max(entry.message_id, message_id),
            trust=min(entry.trust, trust),
            due_at=entry.due_at if entry.state is EntryState.HELD else due_at,
        )

    def file_changed(self, entry_id: int) -> None:
        """Take in news of one of its files, such as a transcript. A FILED one is WAITING again."""
        entry = self.get(entry_id)
        self._revise(entry, reopens=entry.state is EntryState.FILED)

    def change_note(self, entry_id: int, note: str) -> None:
        self._update(entry_id, note=note)

    def mark_written(self, entry: Entry, kind: str, text: str, person: str = "") -> None:
        self._update(entry.id, written=entry.revision, kind=kind, text=text, person=person)
        self._store.ring(Bell.SESSION)

    def start_filing(self, entry_id: int) -> None:
        self._update(entry_id, state=EntryState.FILING)

    def mark_filed(self, entry_id: int, revision: int) -> None:
        """Make it FILED or, if it has changed since this revision, WAITING."""
        entry = self.get(entry_id)
        state = EntryState.FILED if revision >= entry.revision else EntryState.WAITING
        due_at = self._now() if entry.state is EntryState.HELD else entry.due_at
        self._update(entry_id, state=state, filed=revision, failures=0, excused=None, due_at=due_at)

    def mark_failed(self, entry_id: int) -> int:
        """Count a failure: it is WAITING for the next try, or FAILED. Return the count."""
        failures = self.get(entry_id).failures + 1
        due_at = retry.next_try(failures, self._now())
        state = EntryState.FAILED if due_at is None else EntryState.WAITING
        self._update(entry_id, state=state, failures=failures, due_at=due_at or 0)
        return failures

    def give_up(self, entry_id: int) -> None:
        """Make it FAILED at once, since another try would end the same way. Nothing excuses it."""
        self._update(entry_id, state=EntryState.FAILED, failures=len(retry.DELAYS) + 1, excused=0)

    def put_back(self, entry_id: int) -> None:
        """Make a FILING entry WAITING, after a failure that was not its fault."""
        self._update(entry_id, state=EntryState.WAITING)

    def excuse_failures(self) -> None:
        """Try again now whatever failed before, since the model works. Each is excused once."""
        self._store.run(
            "UPDATE entries SET state = 'waiting', excused = failures, due_at = ?"
            f" WHERE {_OPEN} AND state IN ('waiting', 'failed') AND failures AND excused IS NULL",
            self._now(),
        )

    def hold(self, entry_id: int, until: float) -> None:
        """Keep the chat from an entry while the nightly pass files it."""
        self._update(entry_id, state=EntryState.HELD, due_at=until)

    def release(self, entry_id: int) -> None:
        """End a hold with the entry not filed: it is WAITING or FAILED, as it was before."""
        entry = self._first("id = ? AND state = 'held'", entry_id)
        if entry:
            spent = retry.next_try(entry.failures, 0) is None
            state = EntryState.FAILED if spent else EntryState.WAITING
            self._update(entry_id, state=state, due_at=self._now())

    def mark_reviewed(self, entry_id: int, revision: int, *, filed: bool) -> None:
        """Record that the nightly pass is done with this revision, and end its hold."""
        self._update(entry_id, reviewed=revision)
        if filed and self._first("id = ? AND state = 'held'", entry_id):
            self.mark_filed(entry_id, revision)
        else:
            self.release(entry_id)

    def retry_all(self) -> int:
        """Make every WAITING or FAILED entry due now; return how many there are."""
        return self._store.run(
            "UPDATE entries SET state = 'waiting', due_at = ?"
            f" WHERE {_OPEN} AND state IN ('waiting', 'failed')",
            self._now(),
        )

    def prune(self, before: float) -> None:
        self._delete("state = 'filed' AND received_at < ?", before)

    def _revise(self, entry: Entry, *, reopens: bool, **columns: object) -> None:
        state = EntryState.WAITING if reopens else entry.state
        self._update(entry.id, revision=entry.revision + 1, state=state, **columns)
        self._store.ring(Bell.DAILY_WRITER, entry.channel)
