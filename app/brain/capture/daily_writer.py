"""Keeps the daily notes level with the stored entries. Any process may run it, any time."""

import time
from collections import defaultdict
from sqlite3 import Row

from brain import alerts
from brain.capture.compose import compose
from brain.capture.intake import messages_of
from brain.home import Home
from brain.store.origin import Address
from brain.vault.errors import VaultError
from brain.vault.markdown.daily import format_entry
from brain.vault.writer import Writer

FAULT = "daily note"
RETRY_SECONDS = 2


def write_entries(home: Home) -> VaultError | None:
    """Write every entry that is new or has changed; return the fault if some had to wait."""
    notes: dict[str, list[int]] = defaultdict(list)
    for row in home.store.rows("SELECT id, note FROM entries WHERE written < revision ORDER BY id"):
        notes[row["note"]].append(row["id"])
    fault = None
    for note, ids in notes.items():
        try:
            _write_what_fits(home, note, ids)
        except VaultError as error:
            fault = error
            _report(home, note, error)
    if notes and not fault:
        for standing in alerts.faults(home.store, FAULT):
            alerts.clear(home, standing)
    return fault


class DailyWriter:
    """The loop that writes entries as they arrive."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._bell = home.bell("scribe")

    async def step(self) -> None:
        import asyncio  # Slow to import, and `brain add` has no need of it.

        fault = await asyncio.to_thread(write_entries, self._home)
        await self._bell.wait(time.time() + RETRY_SECONDS if fault else None)


def _write_what_fits(home: Home, note: str, ids: list[int]) -> None:
    """An entry that would take the note past its limit holds up no shorter one."""
    writer, size = (
        home.writer("capture"),
        "SELECT sum(length(message)) FROM inbox WHERE entry_id = ?",
    )
    try:
        _write_note(home, writer, note, ids)
    except VaultError:
        if len(ids) == 1:
            raise
        for entry in sorted(ids, key=lambda entry: home.store.value(size, entry)):
            _write_note(home, writer, note, [entry])


def _write_note(home: Home, writer: Writer, note: str, ids: list[int]) -> None:
    store = home.store
    # Read under the lock, or a slower process could put an older wording over a newer one.
    with writer.lock():
        with store.transaction():
            entries = [store.get("entries", entry) for entry in ids]
            composed = [(entry, *_compose(home, entry)) for entry in entries]
        writer.put_entries(
            note,
            {
                f"entry:{entry['id']}": format_entry(home.local(entry["sent_at"]), kind, text)
                for entry, kind, text in composed
            },
        )
        with store.transaction():
            for entry, kind, text in composed:
                store.update(
                    "entries", entry["id"], written=entry["revision"], kind=kind, text=text
                )
            store.ring("session")


def _compose(home: Home, entry: Row) -> tuple[str, str]:
    files = home.store.rows("SELECT * FROM files WHERE entry_id = ? ORDER BY id", entry["id"])
    linked = [dict(file, link=home.vault.link(file["path"], entry["note"])) for file in files]
    return compose(home.i18n, messages_of(home.store, entry["id"]), linked)


def _report(home: Home, note: str, error: VaultError) -> None:
    text = home.i18n.gettext(
        "Your message is safe, but I cannot add it to the daily note yet. {reason}", reason=error
    )
    newest = "SELECT channel, chat, max(id) FROM entries WHERE written < revision AND note = ?"
    for sender in map(Address.of, home.store.rows(f"{newest} GROUP BY channel", note)):
        alerts.report(home, f"{FAULT}:{sender.channel}", text, sender)
