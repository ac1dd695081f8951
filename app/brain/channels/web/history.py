"""Reads one person's chat from the queues: what they sent, what was said, and the open turn."""

from dataclasses import dataclass

from brain.capture.files import File, FileKind, Files
from brain.capture.inbox import Inbox
from brain.home import Home
from brain.store.approvals import Approvals
from brain.store.entries import Entries, EntryState
from brain.store.facts import Fact
from brain.store.origin import ANY_TERMINAL, Address
from brain.store.outbox import Outbox, OutboxState, Outgoing
from brain.store.requests import Requests
from brain.store.turns import Turns
from brain.text.wikilinks import without_unfinished_link

PAGE_ITEMS = 40
# A message from a browser is numbered by when it arrived, in these parts of a second.
IDS_PER_SECOND = 1_000_000
NO_END = 2**40
_SEEN = Fact[int]("web:seen:{}", 0)  # For each chat, the last row of the outbox that it showed.


@dataclass(frozen=True)
class Sent:
    id: str
    at: float
    text: str
    files: tuple[File, ...] = ()
    state: EntryState | None = None  # A command has none.
    editable_id: int | None = None  # That of its message, if it is only the sender's words.


@dataclass(frozen=True)
class Said:
    id: str
    at: float
    message: Outgoing


@dataclass(frozen=True)
class Working:
    id: str
    at: float
    turn: int
    draft: str
    activity: str | None


Item = Sent | Said | Working


class History:
    def __init__(self, home: Home, address: Address) -> None:
        self._store, self._address, self._outbox = home.store, address, Outbox(home.store)
        self._seen, owners = _SEEN.of(str(address.chat)), home.owners
        # With no bot, reminders, briefs and alerts wait for the next terminal, or for this.
        adopts = owners.admin == ANY_TERMINAL and owners.whose(address).is_admin
        self._chats = [address, ANY_TERMINAL] if adopts else [address]

    def items(self, before: float = NO_END) -> list[Item]:
        """Return the latest items before that time, the oldest first."""
        with self._store.snapshot():
            found = sorted([*self._sent(before), *self._said(before)], key=lambda item: item.at)
            return [*found[-PAGE_ITEMS:], *(self._working() if before == NO_END else [])]

    def message(self, number: int) -> Outgoing | None:
        """Return a row of the outbox, if this chat shows it."""
        found = self._outbox.find(number)
        return found if found and found.address in self._chats else None

    def count_unread(self) -> int:
        seen = self._seen.get(self._store)
        return sum(self._outbox.count_after(chat, seen) for chat in self._chats)

    def unread(self, items: list[Item]) -> list[Said]:
        seen = self._seen.get(self._store)
        return [item for item in items if isinstance(item, Said) and item.message.id > seen]

    def mark_seen(self, items: list[Item]) -> None:
        said = [item.message for item in items if isinstance(item, Said)]
        if (last := max((each.id for each in said), default=0)) > self._seen.get(self._store):
            with self._store.transaction():
                self._seen.set(self._store, last)
                for each in said:
                    if each.address == ANY_TERMINAL and each.state is OutboxState.QUEUED:
                        self._outbox.part_sent(each, None, is_last=True)

    def _sent(self, before: float) -> list[Item]:
        store, found = self._store, list[Item]()
        page = (self._address, round(before * IDS_PER_SECOND), PAGE_ITEMS)
        for row in Inbox(store).recent(*page):
            files = [f for f in Files(store).of_entry(row.entry_id) if f.kind is FileKind.SENT]
            at, state = row.message.id / IDS_PER_SECOND, Entries(store).get(row.entry_id).state
            number, text = row.message.id, row.message.text
            editable_id = number if row.message.is_plain else None
            found.append(Sent(f"sent-{number}", at, text, tuple(files), state, editable_id))
        for request in Requests(store).typed_in(*page):
            at, words = (request.message_id or 0) / IDS_PER_SECOND, request.argument
            text = "/stop" if request.name == "stop" else f"/{request.name} {words}".strip()
            found.append(Sent(f"command-{request.id}", at, text))
        return found

    def _said(self, before: float) -> list[Item]:
        found = list[Item]()
        for chat in self._chats:
            still_open = {each.id for each in Approvals(self._store).open_in(chat)}
            for row in reversed(self._outbox.recent(chat, before, PAGE_ITEMS)):
                is_over = row.approval_id and row.approval_id not in still_open
                shown = row.model_copy(update={"buttons": []}) if is_over else row
                found.append(Said(f"said-{row.id}", row.due_at, shown))
        return found

    def _working(self) -> list[Item]:
        turn = Turns(self._store).current()
        if not turn or turn.address != self._address:
            return []
        draft = without_unfinished_link(turn.draft or "")
        return [Working("working", turn.opened_at, turn.id, draft, turn.activity)]
