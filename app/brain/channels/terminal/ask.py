"""`brain ask`: sends one message or command to the running session, and prints the answer."""

import os
import sys
from collections.abc import Callable
from contextlib import closing

import click

from brain.agent.chat.pause import PAUSE
from brain.channels.terminal.channel import Incoming
from brain.channels.terminal.connection import Connection
from brain.channels.terminal.messages import new_address
from brain.errors import BrainError
from brain.home import Home
from brain.store.approvals import LAPSED, Approvals
from brain.store.entries import Entries
from brain.store.requests import Request, Requests
from brain.store.turns import Turns, TurnState
from brain.text import printable
from brain.text.wikilinks import without_wikilinks


class Waiting(BrainError):
    """Raised when the text is saved, but cannot be answered yet."""

    exit_code = os.EX_TEMPFAIL


class Unapproved(BrainError):
    """Raised when a step was denied because there was no terminal to ask in."""

    exit_code = os.EX_NOPERM


class Ask:
    def __init__(self, home: Home) -> None:
        self._home, self._store = home, home.store
        self._connection = Connection(home, new_address())
        self._delivery = self._connection.open_channel(self._print)[1]
        self._is_output: Callable[[Incoming], bool] = lambda _: False
        self._questions: list[Incoming] = []
        self._unapproved = False

    def run(self, text: str, outside_text: str = "") -> None:
        """Send `text`, and print the reply to standard output and all else to standard error."""
        with closing(self._connection):
            if not outside_text and (key := self._connection.command(text)):
                self._await_command(key)
            else:
                if text.startswith("/") and not outside_text:
                    from brain.channels.terminal.completion import check_command  # Slow to import.

                    check_command(self._home, text)
                self._await_reply(self._connection.say(text, outside_text).id)
        if self._unapproved:
            raise Unapproved("A step needed your approval, and there was no terminal to ask in.")

    def _await_command(self, key: str) -> None:
        def request() -> Request:
            found = Requests(self._store).find(key)
            assert found
            return found

        self._is_output = lambda _: not request().failed
        while True:
            is_done = request().done
            self._deliver()
            if is_done:
                sys.exit(1 if request().failed else 0)
            if not self._connection.is_served:
                raise Waiting("Nothing is running, so this waits. Start `brain run`.")
            self._connection.listener.block(0.5)

    def _await_reply(self, entry_id: int) -> None:
        entries, turns, address = Entries(self._store), Turns(self._store), self._connection.address
        self._is_output = lambda message: message.is_reply and entries.get(entry_id).filed > 0
        try:
            while True:
                entry, pause = entries.get(entry_id), PAUSE.get(self._store)
                self._deliver()
                if entry.filed:
                    break
                if not self._connection.is_served:
                    raise Waiting("Saved, but nothing is running to answer. Start `brain run`.")
                if pause and pause.failures >= 2:
                    raise Waiting(f"Saved, but not answered yet: {pause.reason}")
                if entry.is_set_aside:
                    raise BrainError("Saved, but the turn failed.")
                self._connection.listener.block(1)
        except (KeyboardInterrupt, click.Abort):
            if (turn := turns.last(address)) and turn.closed_at is None:
                self._connection.command(f"/stop {turn.id}")
            sys.exit(130)
        if (turn := turns.last(address)) and turn.state is TurnState.STOPPED:
            raise BrainError("The turn was stopped.")

    def _deliver(self) -> None:
        import asyncio  # Slow to import, so only now that the turn is under way.

        asyncio.run(self._delivery.send_all())
        while self._questions:
            self._answer(self._questions.pop(0))

    async def _print(self, message: Incoming) -> None:
        is_notice = not self._is_output(message)
        if (sys.stderr if is_notice else sys.stdout).isatty():
            from brain.channels.terminal import screen  # Slow to import, and no script needs it.

            text = screen.ansi(screen.markdown(message.text)).rstrip("\n")
        else:
            text = printable(without_wikilinks(message.text, escape=False))
        click.echo(text, err=is_notice)
        if message.question:
            self._questions.append(message)

    def _answer(self, message: Incoming) -> None:
        if not (message.question and self._connection.is_open(message)):
            return
        if not sys.stdin.isatty():
            self._unapproved = True
            Approvals(self._store).answer(message.question, LAPSED)
            return
        buttons = message.buttons
        labels = "  ".join(f"[{n}] {button.label}" for n, button in enumerate(buttons, 1))
        number = click.prompt(printable(labels), type=click.IntRange(1, len(buttons)), err=True)
        self._connection.command(f"/{buttons[number - 1].command}", pressed_in=message.to)
