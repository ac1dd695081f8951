"""`brain doctor --live`: files one test message through the real services, and undoes it.

The report is meant for a public bug report. So it holds only fixed words, versions and numbers,
and never what a service or the model said.
"""

import asyncio
import platform
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from brain import bots
from brain.agent.chat.pause import PAUSE
from brain.capture.speech import runs_locally
from brain.channels.capabilities import CAPABILITIES, ChannelName
from brain.channels.terminal.channel import Incoming
from brain.channels.terminal.connection import Connection
from brain.channels.terminal.messages import new_address
from brain.commands.undoing import undo
from brain.errors import BrainError
from brain.home import Home
from brain.routines.doctor.checks import Checks
from brain.store import Bell
from brain.store.changesets import CAPTURE
from brain.store.entries import Entries, Entry
from brain.store.outbox import Outbox, OutboxState
from brain.store.turns import Turn, Turns
from brain.vault.journal import Journal, owner

SEND_SECONDS, FILING_SECONDS = 30, 240
MESSAGE = "This is a test. Create the note {path} with the text {word}, and do nothing else."


class Failed(Exception):
    """A step failed. Its text holds nothing private."""


class Finding(NamedTuple):
    passed: bool
    line: str


class LiveCheck:
    def __init__(self, home: Home) -> None:
        self._home, self._store = home, home.store
        self._checks = Checks(home.settings, home.store, home.i18n, home.owners)
        self._word = secrets.token_hex(4)
        self._note = f"Scratch {self._word}.md"
        self._turns: list[Turn] = []

    def run(self) -> Iterator[Finding]:
        provider, name = self._home.models.model
        # A tuned model's name may hold that of its owner.
        name = "a custom model" if name.startswith("ft:") or "/" in name else name
        yield Finding(True, self._checks.versions())
        yield Finding(True, f"Python {platform.python_version()} on {platform.machine()}")
        yield Finding(True, f"Model: {name}, from {provider}")
        steps: dict[str, Callable[[], str]] = {
            CAPABILITIES[name].title: partial(self._bot, name)
            for name in self._home.settings.bots or [ChannelName.TELEGRAM]
        }
        steps |= {"Speech": self._speech, "Filing": self._file}
        try:
            for title, step in steps.items():
                yield _timed(title, step)
        finally:
            undone = _timed("Undo", self._undo)
        yield undone

    def _bot(self, channel: ChannelName) -> str:
        home, outbox = self._home, Outbox(self._store)
        if channel not in home.settings.bots:
            return "not in use"
        bots.bot(home.settings, channel).check()
        chats = (home.owners.admin, *home.owners.allowed)
        if not (admin := next((chat for chat in chats if chat.channel is channel), None)):
            raise Failed("nobody is let in. Open the link from `brain pair`")
        if not self._store.has_listener(Bell.DELIVERY, admin.reader):
            raise Failed("the bot is not running")
        number = outbox.send(admin, home.i18n.gettext("This is a test message from the doctor."))
        _wait(lambda: outbox.get(number).state is not OutboxState.QUEUED, SEND_SECONDS)
        if outbox.get(number).state is not OutboxState.SENT:
            raise Failed("a message was not delivered. Open the bot and press Start")
        return "a message was delivered"

    def _speech(self) -> str:
        if runs_locally(self._home.settings):
            return "not tried, since Deepgram is not in use"
        self._checks.speech()
        return "Deepgram accepts the key"

    def _file(self) -> str:
        # An address of its own keeps the owner's messages out of the turn that is to be undone.
        with closing(Connection(self._home, new_address())) as connection:
            if not connection.is_served:
                raise Failed("the session is not running")
            text = MESSAGE.format(path=self._note, word=self._word)
            entry = connection.say(text)
            try:
                self._await_filing(entry)
            finally:
                self._withdraw(connection, entry, text)
        if self._word not in self._home.vault.peek(self._note):
            raise Failed("the model answered, but did not write the note as asked")
        return f"the model wrote a scratch note; turns: {len(self._turns)}"

    def _await_filing(self, entry: Entry) -> None:
        entries = Entries(self._store)

        def fault() -> str | None:
            if (pause := PAUSE.get(self._store)) and pause.failures >= 3:
                return f"filing is paused ({pause.cause})"
            return "the turn failed" if entries.get(entry.id).is_set_aside else None

        _wait(lambda: entries.get(entry.id).filed or fault(), FILING_SECONDS)
        if not entries.get(entry.id).filed:
            raise Failed(f"{fault() or 'no answer came in time'}. `brain doctor` may say more")

    def _withdraw(self, connection: Connection, entry: Entry, text: str) -> None:
        """End all work on the test message, and take it out of the daily note."""

        async def discard(message: Incoming) -> None:
            pass

        home, entries, turns = self._home, Entries(self._store), Turns(self._store)
        with self._store.transaction():
            entries.mark_filed(entry.id, entry.revision)
            entries.mark_reviewed(entry.id, entry.revision, filed=True)
        if (last := turns.last(connection.address)) and last.closed_at is None:
            connection.command(f"/stop {last.id}")
            _wait(lambda: not turns.is_open(last), SEND_SECONDS)
        self._turns = turns.in_chat(connection.address)
        asyncio.run(connection.open_channel(discard)[1].send_all())
        written = re.compile(rf"\r?\n## \d\d:\d\d \[text\]\r?\n{re.escape(text)}\r?\n")
        home.writer(CAPTURE, owner()).rewrite(entry.note, lambda note: written.sub("", note))

    def _undo(self) -> str:
        journal = Journal(self._store)
        changed = [turn for turn in self._turns if journal.changes(turn.changeset)]
        for turn in reversed(changed):
            if not undo(self._home, turn.changeset, turn.address).whole:
                raise Failed(f"a change is left. Run `brain undo {turn.changeset}` to see why")
        return "the changes were taken back" if changed else "nothing was changed"


def _timed(title: str, step: Callable[[], str]) -> Finding:
    start = time.monotonic()
    try:
        found = step()
    except Failed as error:
        return Finding(False, f"{title}: {error}")
    except BrainError:  # Its text may name a note, a path or a bot.
        return Finding(False, f"{title}: it failed. `brain doctor` says why")
    return Finding(True, f"{title}: {found} ({time.monotonic() - start:.1f} s)")


def _wait(condition: Callable[[], object], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.1)
