"""The conversation with the owner: waiting entries become turns, and replies go to the outbox."""

import asyncio
import re
import time
from datetime import timedelta
from itertools import takewhile
from sqlite3 import Row

from brain.agent.chat.backlog import PAUSE, Backlog, next_batch
from brain.agent.chat.controls import Controls
from brain.agent.chat.failures import Failures
from brain.agent.claude.launch import Endpoint
from brain.agent.claude.pane.client import PaneError
from brain.agent.gate import approvals
from brain.agent.models.choice import ModelChoice
from brain.agent.prompts import mentions, notices
from brain.agent.prompts.related_notes import with_notes
from brain.agent.prompts.turn import CONTEXT_MAX_CHARS, context_for, prompt_for
from brain.agent.session.session import COMPACT, Session
from brain.capture.daily_writer import write_entries
from brain.home import Home
from brain.receipts import send_with_receipt
from brain.store.origin import Address, Trust
from brain.store.pruning import prune
from brain.store.turns import CHAT, Cause, Turn

WATCH_SECONDS, IDLE_SECONDS, CHORE_SECONDS = 1, 5, 60
# The conversation starts afresh after this hour, once the owner has been silent for a while.
NEW_DAY_HOUR, SILENCE_SECONDS = 4, 1800
# The fact that names a turn while text that has joined it is still being typed.
STEERING = "chat:steering"
STEERING_KINDS = ("text", "voice")


class ChatLoop:
    def __init__(self, home: Home, endpoint: Endpoint) -> None:
        self._home, self._store, self._i18n = home, home.store, home.i18n
        self._backlog, self._failures = Backlog(home.store), Failures(home)
        self._bell = home.bell("session")
        self.session = Session(home, CHAT, endpoint, self)
        self._controls = Controls(home, self.session)
        self._next_chores = 0.0
        self._failures.restarted()
        if (turn := self.session.turns.current()) and self._may_have_missed_something(turn):
            self.session.fail(turn, Cause.CRASHED, "The session restarted.")

    @property
    def status(self) -> str:
        pause = self._store.recall(PAUSE)
        state = "working" if self.session.turns.current() else pause["why"] if pause else "idle"
        return f"{state}; {self._backlog.count()} waiting to be filed"

    async def step(self) -> None:
        try:
            wake = await self._advance()
        except PaneError as error:
            self._failures.cannot_start(error)
            wake = time.time() + WATCH_SECONDS
        await self._bell.wait(wake)

    async def _advance(self) -> float:
        """Do what can be done now; return when to look again."""
        await self._controls.serve()
        if turn := self.session.turns.current():
            self._answer_question(turn)
            await self.session.watch(turn)
            return time.time() + WATCH_SECONDS
        await self._chores()
        pause = self._store.recall(PAUSE)
        if pause and pause["until"] > time.time():
            if pause["why"] == Cause.LIMITED:
                # Left running, it would continue the turn by itself when the limit resets.
                await self.session.claude.stop()
            return float(pause["until"])
        # Looked at first, so that a skill saved just before a message is loaded for it.
        now, waiting = time.time(), self._backlog.waiting()
        if not await self.session.make_ready():
            return now
        self._failures.started()
        if next_batch(waiting, now) and (batch := next_batch(self._backlog.waiting(), now)):
            await self._start_turn(batch)
            return now + WATCH_SECONDS
        return min([now + IDLE_SECONDS, *(e["due_at"] for e in waiting if e["due_at"] > now)])

    def _may_have_missed_something(self, turn: Turn) -> bool:
        """A turn outlives our restart, unless it could lack a message or word of what is done."""
        repeats = any(self._backlog.earlier_turns(turn, e["id"]) for e in self._backlog.given(turn))
        return repeats or self._store.recall(STEERING) == turn.id

    async def _start_turn(self, batch: list[Row]) -> None:
        ordinary = list(takewhile(lambda entry: not self._skill_call(entry), batch))
        batch = ordinary or batch[:1]
        prompt = self._skill_call(batch[0]) or prompt_for(self._home, batch)
        with self._store.transaction():
            turn = self.session.turns.open(
                prompt, Address.of(batch[0]), Trust(batch[0]["trust"]), batch[-1]["message_id"]
            )
            self._backlog.give(turn, batch)
        await self.session.submit(turn)

    def _skill_call(self, entry: Row) -> str | None:
        """`/name ...` from the owner, as Claude Code must be told it, if there is such a skill."""
        match = re.fullmatch(r"/([\w-]+)(\s.*|)", entry["text"], re.DOTALL)
        if match and entry["kind"] == "text" and entry["trust"] == Trust.OWNER:
            skill = self.session.claude.skills.get(match[1])
            return skill and f"/{skill}{match[2]}"
        return None

    def _interjections(self, turn: Turn) -> list[Row]:
        """The owner's new words for a turn that their own words began. All else queues."""
        given = self._backlog.given(turn)
        if not given or any(entry["trust"] != Trust.OWNER for entry in given):
            return []
        newest = max(entry["id"] for entry in given)
        candidates = [
            entry
            for entry in self._backlog.waiting()
            if entry["id"] > newest
            and Address.of(entry) == turn.origin
            and entry["trust"] == Trust.OWNER
            and entry["kind"] in STEERING_KINDS
            and not (entry["failures"] or entry["filed"] or self._skill_call(entry))
        ]
        return next_batch(candidates, time.time())

    def _join(self, turn: Turn, entries: list[Row]) -> None:
        with self._store.transaction():
            self._backlog.give(turn, entries)
            self._store.update("turns", turn.id, reply_to=entries[-1]["message_id"])

    def _answer_question(self, turn: Turn) -> None:
        question = approvals.open_question(self._store, turn)
        if question and (entries := self._interjections(turn)):
            with self._store.transaction():
                self._join(turn, entries)
                approvals.settle(self._store, question, "\n".join(e["text"] for e in entries))

    async def _chores(self) -> None:
        now = time.time()
        if now < self._next_chores:
            return
        self._next_chores = now + CHORE_SECONDS
        # Covers a `brain add` that was killed between storing its text and writing it.
        await asyncio.to_thread(write_entries, self._home)
        day = str((self._home.local(now) - timedelta(hours=NEW_DAY_HOUR)).date())
        silent = now - self.session.turns.last_closed() > SILENCE_SECONDS
        if silent and self._store.recall("chat:day") != day:
            self._store.remember("chat:day", day)
            self.session.claude.retire(forget=True)
            prune(self._store, now)

    # What the session asks of its `Work`.

    async def context(self, turn: Turn) -> str:
        context = "\n".join([*notices.take(self._store), context_for(self._home, turn)])
        context += mentions.included(self._home, turn, CONTEXT_MAX_CHARS - len(context))
        return await with_notes(self._home, turn.prompt, context)

    async def between_calls(self, turn: Turn) -> None:
        if entries := self._interjections(turn):
            with self._store.transaction():
                self._join(turn, entries)
                self._store.remember(STEERING, turn.id)
            await self.session.steer(turn, prompt_for(self._home, entries))
            self._store.remember(STEERING, None)

    def answered(self, turn: Turn, reply: str) -> None:
        self._failures.answered()
        ModelChoice(self._home).confirm()
        if turn.prompt == COMPACT:
            reply = self._i18n.gettext("The conversation is shortened.")
        self._finish(turn, reply.strip() or self._i18n.gettext("Done."))

    def stopped(self, turn: Turn) -> None:
        notices.add(self._store, "The owner stopped your last turn. Do not take it up again.")
        self._finish(turn, self._i18n.gettext("Stopped."))

    def failed(self, turn: Turn, cause: Cause, detail: str) -> None:
        self._failures.failed(turn, cause, detail)
        self._store.ring("session")

    def _finish(self, turn: Turn, text: str) -> None:
        self._backlog.mark_filed(turn)
        send_with_receipt(self._home, turn.origin, text, turn.changeset, turn.reply_to, turn.id)
        self._store.ring("session")
