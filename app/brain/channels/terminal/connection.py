"""A terminal's end of the queue: what it sends, and what is said back to it."""

import json
import secrets
import socket
import time
from collections.abc import Iterator
from sqlite3 import Row
from typing import NamedTuple

from brain import commands
from brain.channels.terminal.messages import capture
from brain.home import Home
from brain.store import requests
from brain.store.origin import Address, Channel
from brain.store.outbox import Button
from brain.text import code, code_block


class Incoming(NamedTuple):
    id: int
    to: Address
    text: str
    buttons: list[Button]
    is_reply: bool  # It ends a turn.
    question: int | None  # The number of the approval that it asks for.
    takes_words: bool


class Connection:
    def __init__(self, home: Home, address: Address) -> None:
        self._home, self._store = home, home.store
        self.address = address
        self.bell = home.bell(address.bell)

    @property
    def is_served(self) -> bool:
        return self._listens("session")

    def command(self, text: str, as_from: Address | None = None) -> str | None:
        """Queue `text` if it is a command, and return its key. `as_from` presses a button."""
        key, origin = f"terminal:{secrets.token_hex()}", as_from or self.address
        if not commands.submit(self._home, key, origin, None, text, button=as_from is not None):
            return None
        for request in requests.waiting(self._store, Channel.TERMINAL):
            if request.key == key:
                commands.run_request(self._home, request)
        return key

    def say(self, text: str, borrowed: str = "") -> Row:
        return capture(self._home, text, self.address, borrowed)

    def is_open(self, question: int) -> bool:
        sql = "SELECT 1 FROM approvals WHERE id = ? AND answer IS NULL"
        return self._store.row(sql, question) is not None

    def is_abandoned(self, address: Address) -> bool:
        """Whether it is that of a terminal which has been closed, or of none."""
        terminal = address.channel is Channel.TERMINAL and address != self.address
        return terminal and not self._listens(address.bell)

    def collect(self, *, abandoned_too: bool = False) -> Iterator[Incoming]:
        """Each message comes again until it is `delivered`."""
        for row in self._store.rows(
            "SELECT * FROM outbox WHERE channel = ? AND sent_at IS NULL ORDER BY id",
            Channel.TERMINAL,
        ):
            to = Address.of(row)
            if to == self.address or (abandoned_too and self.is_abandoned(to)):
                yield self._said(row)

    def delivered(self, said: Incoming) -> None:
        self._store.update("outbox", said.id, sent_at=time.time())

    def repeat_open_questions(self) -> None:
        """An earlier terminal at this address was closed before it answered them."""
        self._store.run(
            "UPDATE outbox SET sent_at = NULL FROM approvals WHERE answer IS NULL AND channel = ?"
            " AND chat = ? AND instr(buttons, '\"answer ' || approvals.id || ' ')",
            *self.address,
        )

    def close(self) -> None:
        self.bell.close()

    def _said(self, row: Row) -> Incoming:
        buttons = [Button(*button) for line in json.loads(row["buttons"]) for button in line]
        text = code_block(row["text"]) if row["folded"] else row["text"]
        if row["file"]:
            text += f"\n{code(str(self._home.vault.root / row['file']))}"
        asks = buttons and buttons[0].command.startswith("answer ")
        question = int(buttons[0].command.split()[1]) if asks else None
        takes_words = self._store.value("SELECT takes_words FROM approvals WHERE id = ?", question)
        to, is_reply = Address.of(row), bool(row["turn_id"])
        return Incoming(row["id"], to, text, buttons, is_reply, question, bool(takes_words))

    def _listens(self, bell: str) -> bool:
        """Without ringing it, or two terminals would keep each other awake."""
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
            return probe.connect_ex(str(self._store.socket_dir / bell)) == 0
