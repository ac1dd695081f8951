"""The conversation with the owner: waiting entries become turns, and replies go to the outbox."""

import asyncio
import logging
import time

from brain.agent.backlog import PAUSE, Backlog, next_batch
from brain.agent.claude import Claude, NotReady
from brain.agent.gate import Gate
from brain.agent.launch import Endpoint
from brain.agent.pane.client import PaneError
from brain.agent.prompt import context_for, prompt_for
from brain.agent.session import Session
from brain.agent.turns import Cause, Turn
from brain.capture.scribe import write_entries
from brain.home import Home
from brain.store import outbox, retry
from brain.store.origin import Address, Trust

NAME = "chat"
NO_START = "claude start"
WATCH_SECONDS, IDLE_SECONDS = 1, 5
log = logging.getLogger(__name__)


class Chat:
    def __init__(self, home: Home, endpoint: Endpoint) -> None:
        self._home, self._store, self._words = home, home.store, home.words
        self._backlog = Backlog(home.store)
        self._bell = home.bell("session")
        self.session = Session(home, Claude(home, NAME, endpoint), Gate(home, NAME), self)
        self._next_sweep = 0.0

    @property
    def status(self) -> str:
        pause = self._store.recall(PAUSE)
        state = "working" if self.session.turns.current() else pause["why"] if pause else "idle"
        return f"{state}; {self._backlog.count()} waiting to be filed"

    async def step(self) -> None:
        try:
            wake = await self._advance()
        except PaneError as error:
            self._cannot_start(error)
            wake = time.time() + WATCH_SECONDS
        await self._bell.wait(wake)

    async def _advance(self) -> float:
        """Do what can be done now; return when to look again."""
        if time.time() > self._next_sweep:
            # Covers a `brain add` that was killed between storing its text and writing it.
            self._next_sweep = time.time() + 60
            await asyncio.to_thread(write_entries, self._home)
        if turn := self.session.turns.current():
            await self.session.watch(turn)
            return time.time() + WATCH_SECONDS
        pause = self._store.recall(PAUSE)
        if pause and pause["until"] > time.time():
            return float(pause["until"])
        await self.session.claude.make_ready()
        outbox.clear_fault(self._store, NO_START)
        now, waiting = time.time(), self._backlog.waiting()
        batch = next_batch(waiting, now)
        if not batch or self.session.turns.current():
            return min([now + IDLE_SECONDS, *(e["due_at"] for e in waiting if e["due_at"] > now)])
        with self._store.transaction():
            turn = self.session.turns.open(
                prompt_for(self._home, batch),
                Address.of(batch[0]),
                Trust(batch[0]["trust"]),
                reply_to=batch[-1]["message_id"],
            )
            self._backlog.give(turn, batch)
        await self.session.submit(turn)
        return time.time() + WATCH_SECONDS

    async def context(self, turn: Turn) -> str:
        return context_for(self._home, turn)

    def answered(self, turn: Turn, reply: str) -> None:
        self._backlog.mark_filed(turn)
        self._store.remember(PAUSE, None)
        for cause in (Cause.LOGGED_OUT, Cause.LIMITED):
            outbox.clear_fault(self._store, cause)
        text = reply.strip() or self._words.gettext("Saved.")
        outbox.send(self._store, turn.origin, text, reply_to=turn.reply_to, turn=turn.id)
        self._store.ring("session")

    def failed(self, turn: Turn, cause: Cause, detail: str) -> None:
        words = self._words
        if cause is Cause.LOGGED_OUT:
            text = words.gettext(
                "Your message is saved, but filing waits for a login. Run `brain login` where "
                "I am installed, or check MODEL_KEY."
            )
        elif cause is Cause.LIMITED:
            text = words.gettext(
                "Your message is saved, and I will file it when the usage limit allows. {reason}",
                reason=detail,
            )
        else:
            text = ""
        if text:
            self._pause(cause)
            outbox.report_once(self._store, cause, turn.origin, text)
        elif self._backlog.mark_failed(turn):
            text = words.gettext(
                "This is saved in the daily note, but I could not file it. I will try again "
                "later, or now if you send /retry. {reason}",
                reason=detail,
            )
            outbox.send(self._store, turn.origin, text, reply_to=turn.reply_to, turn=turn.id)
        self._store.ring("session")

    def _pause(self, why: str) -> int:
        """For faults that are no message's fault. Returns how many there were in a row."""
        failures: int = self._store.recall(PAUSE, {"failures": 0})["failures"] + 1
        until = time.time() + retry.outage_delay(failures)
        self._store.remember(PAUSE, {"until": until, "failures": failures, "why": why})
        return failures

    def _cannot_start(self, error: PaneError) -> None:
        log.warning("%s", error)
        if self._pause(str(error)) >= retry.REPORT_AT:
            text = self._words.gettext(
                "Messages are saved, but I cannot file them. {reason}", reason=error
            )
            if isinstance(error, NotReady):
                text += f"\n````\n{error.screen.strip()[-1500:]}\n````"
            outbox.report_once(self._store, NO_START, self._home.admin, text)
