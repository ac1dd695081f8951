"""One turn, or one command, through the running session."""

import os
import sys
import time
from contextlib import closing
from sqlite3 import Row

import click

from brain.agent.chat.backlog import PAUSE
from brain.agent.gate import approvals
from brain.channels.terminal.connection import Connection, Incoming
from brain.channels.terminal.messages import new_address
from brain.errors import BrainError
from brain.home import Home
from brain.store import retry
from brain.store.turns import TurnState
from brain.text import printable


class Waiting(BrainError):
    """The text is saved, and will be filed later."""

    exit_code = os.EX_TEMPFAIL


class Unapproved(BrainError):
    exit_code = os.EX_NOPERM


class Ask:
    def __init__(self, home: Home) -> None:
        self._home, self._store = home, home.store
        self._line = Connection(home, new_address())
        self._unapproved = False

    def run(self, text: str, borrowed: str = "") -> None:
        """The reply goes to standard output, and all else to standard error."""
        with closing(self._line):
            if not borrowed and (key := self._line.command(text)):
                self._await_command(key)
            else:
                self._await_reply(self._line.say(text, borrowed)["id"])
        if self._unapproved:
            raise Unapproved("A step needed your approval, and there was no terminal to ask in.")

    def _await_command(self, key: str) -> None:
        while True:
            request = self._store.rows("SELECT * FROM requests WHERE key = ?", key)[0]
            for said in self._line.collect():
                click.echo(printable(said.text), err=request["failed"])
                self._line.delivered(said)
            if request["done"]:
                sys.exit(request["failed"])
            if not self._line.is_served:
                raise Waiting("Nothing is running, so this waits. Start `brain run`.")
            self._line.bell.block(time.time() + 0.5)

    def _await_reply(self, entry_id: int) -> None:
        store = self._store
        try:
            while True:
                entry, pause = store.get("entries", entry_id), store.recall(PAUSE)
                for said in self._line.collect():
                    click.echo(
                        printable(said.text), err=not (said.is_reply and self._filed(entry_id))
                    )
                    self._line.delivered(said)
                    self._answer(said)
                if entry["filed"]:
                    break
                if not self._line.is_served:
                    raise Waiting("Saved, but nothing is running to answer. Start `brain run`.")
                if pause and pause["failures"] >= 2:
                    raise Waiting(f"Saved, but not answered yet: {pause['why']}")
                if entry["failures"] >= retry.REPORT_AT:
                    raise BrainError("Saved, but the turn failed.")
                self._line.bell.block(time.time() + 1)
        except (KeyboardInterrupt, click.Abort):
            if (turn := self._turn()) and turn["closed_at"] is None:
                self._line.command(f"/stop {turn['id']}")
            sys.exit(130)
        if (turn := self._turn()) and turn["state"] == TurnState.STOPPED:
            raise BrainError("The turn was stopped.")

    def _filed(self, entry_id: int) -> bool:
        return bool(self._store.get("entries", entry_id)["filed"])

    def _turn(self) -> Row | None:
        sql = "SELECT * FROM turns WHERE channel = ? AND chat = ? ORDER BY id DESC LIMIT 1"
        return self._store.row(sql, *self._line.address)

    def _answer(self, said: Incoming) -> None:
        if not (said.question and self._line.is_open(said.question)):
            return
        if not sys.stdin.isatty():
            self._unapproved = True
            approvals.settle(self._store, said.question, approvals.LAPSED)
            return
        labels = "  ".join(f"[{n}] {button.label}" for n, button in enumerate(said.buttons, 1))
        number = click.prompt(
            printable(labels), type=click.IntRange(1, len(said.buttons)), err=True
        )
        self._line.command(f"/{said.buttons[number - 1].command}", as_from=said.to)
