"""Writes each new or changed entry into its daily note. Any process may run it, at any time."""

import logging
import sqlite3
from collections import defaultdict
from functools import partial
from itertools import groupby

from brain.alerts import Alerts
from brain.capture.compose import Composer
from brain.capture.files import Files
from brain.capture.inbox import Inbox
from brain.capture.message import UNKNOWN
from brain.capture.speakers import name_speakers
from brain.channels.capabilities import ChannelName
from brain.locales import Translator
from brain.owners import HOUSEHOLD, Owners
from brain.store import Bell, Store
from brain.store.changesets import CAPTURE
from brain.store.entries import Entries, Entry
from brain.text import fenced, quoted
from brain.vault import presence
from brain.vault.errors import VaultError
from brain.vault.journal import Journal, owner
from brain.vault.layout import Vault
from brain.vault.markdown.daily import format_entry
from brain.vault.writer import Writer

FAULT = "daily note"
RETRY_SECONDS = 2

log = logging.getLogger(__name__)


class DailyWriter:
    def __init__(
        self, store: Store, vault: Vault, i18n: Translator, alerts: Alerts, owners: Owners
    ) -> None:
        self._owners = owners
        self._store, self._vault, self._i18n, self._alerts = store, vault, i18n, alerts
        self._entries, self._inbox, self._files = Entries(store), Inbox(store), Files(store)

    def write(self) -> VaultError | None:
        """Write every entry that is new or has changed; return the fault if some had to wait."""
        notes: dict[str, list[Entry]] = defaultdict(list)
        for entry in map(self._in_its_note, self._entries.unwritten()):
            notes[entry.note].append(entry)
        fault = None
        for entries in notes.values():
            try:
                self._write_what_fits(entries)
            except VaultError as error:
                fault = error
                self._report(entries[0].note, error)
        if notes and not fault:
            for standing in self._alerts.faults(FAULT):
                self._alerts.clear(standing)
        return fault

    def _in_its_note(self, entry: Entry) -> Entry:
        """Return the entry, with its note chosen again if it has not been written yet.

        If the vault was away when it came, so were the settings that name the daily note.
        """
        store, vault = self._store, self._vault
        note = vault.daily_note(store.clock.local(entry.sent_at).date())
        if note == entry.note or presence.is_away(vault.root, store):
            return entry
        if Journal(store).latest(_key(entry)) is None and not entry.written:
            self._entries.change_note(entry.id, note)
        return self._entries.get(entry.id)

    def _write_what_fits(self, entries: list[Entry]) -> None:
        """Write a note's entries. One that would take it past its limit holds up no shorter one."""
        try:
            for _, run in groupby(entries, lambda entry: entry.address):
                self._write_together(list(run))
        except VaultError:
            if len(entries) == 1:
                raise
            for entry in sorted(entries, key=lambda entry: len(self._compose(entry)[1])):
                self._write_together([entry])

    def _write_together(self, entries: list[Entry]) -> None:
        """Write entries of one note and one sender in one change."""
        store = self._store
        writer = Writer(self._vault, store, CAPTURE, owner(entries[0].address))
        # Read under the lock, or a slower process could put an older wording over a newer one.
        with writer.lock(), self._owners.serving(entries[0].address):
            name = household.me.name if (household := HOUSEHOLD.get()) else ""
            with store.snapshot():
                current = (self._entries.get(entry.id) for entry in entries)
                composed = [(entry, *self._compose(entry)) for entry in current]
            writer.put_entries(
                entries[0].note,
                {
                    _key(entry): format_entry(store.clock.local(entry.sent_at), kind, text, name)
                    for entry, kind, text in composed
                },
            )
            for entry in entries:
                name_speakers(store, writer, entry)
            with store.transaction():
                for entry, kind, text in composed:
                    self._entries.mark_written(entry, kind, text, name)

    def _compose(self, entry: Entry) -> tuple[str, str]:
        messages, link = (
            self._inbox.messages_of(entry.id),
            partial(self._vault.link, source=entry.note),
        )
        try:
            return Composer(self._i18n, self._files.of_entry(entry.id), link).compose(messages)
        except sqlite3.Error:
            raise
        except Exception:  # A fault of ours must neither lose the entry nor hold up the next.
            log.exception("entry %d cannot be composed", entry.id)
            return UNKNOWN, quoted(fenced("\n".join(message.text for message in messages)))

    def _report(self, note: str, error: VaultError) -> None:
        text = self._i18n.gettext(
            "Your message is safe, but I cannot add it to the daily note yet. {reason}",
            reason=error,
        )
        newest = {e.channel: e.address for e in self._entries.unwritten() if e.note == note}
        for channel, sender in newest.items():
            self._alerts.report(f"{FAULT}:{channel}", text, sender)


def _key(entry: Entry) -> str:
    """Return the name by which the journal knows an entry."""
    return f"entry:{entry.id}"


class DailyWriterLoop:
    """Writes entries as they arrive through one channel."""

    def __init__(self, store: Store, writer: DailyWriter, channel: ChannelName) -> None:
        self._clock, self._writer = store.clock, writer
        self._listener = store.listen(Bell.DAILY_WRITER, channel)

    async def step(self) -> None:
        import asyncio  # Slow to import, and `brain add` has no need of it.

        fault = await asyncio.to_thread(self._writer.write)
        await self._listener.wait(self._clock.now() + RETRY_SECONDS if fault else None)
