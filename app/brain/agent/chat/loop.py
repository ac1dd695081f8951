"""Makes turns of waiting entries, and puts the replies in the outbox."""

import asyncio
import re
from collections.abc import Callable
from itertools import takewhile

from brain.agent.chat.backlog import Backlog, next_batch
from brain.agent.chat.continuity import Continuity
from brain.agent.chat.controls import Controls
from brain.agent.chat.conventions_notice import ConventionsNotice
from brain.agent.chat.failures import Failures
from brain.agent.chat.pause import PAUSE
from brain.agent.chat.renewal import Renewal
from brain.agent.claude.hooks import Cause
from brain.agent.claude.pane.client import PaneError
from brain.agent.models.choice import ModelChoice
from brain.agent.prompts import mentions, notices
from brain.agent.prompts.outside_text import OutsideText, owner_text
from brain.agent.prompts.related_notes import related_notes
from brain.agent.prompts.seen import Seen
from brain.agent.prompts.turn import CONTEXT_MAX_CHARS, context_for, prompt_for
from brain.agent.session.auto_memory import AutoMemory
from brain.agent.session.session import COMPACT, Session, Work
from brain.agent.tools.web_rules import urls_in
from brain.alerts import Alerts
from brain.capture.daily_writer import DailyWriter
from brain.errors import Translatable
from brain.locales import Translator
from brain.memory.index.database import Index
from brain.owners import Owners
from brain.receipts import Receipts
from brain.schedule.describe import JobText
from brain.settings import Settings
from brain.store import Bell, Store
from brain.store.approvals import Approvals
from brain.store.entries import Entries, Entry
from brain.store.facts import Fact
from brain.store.origin import Trust
from brain.store.turns import Turn
from brain.vault import presence

WATCH_SECONDS, IDLE_SECONDS, CHORE_SECONDS = 1, 5, 60
STEERING_KINDS = ("text", "voice")
# The turn into which further text is being typed at this moment.
_STEERING = Fact[int | None]("chat:steering", None)


class ChatLoop:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        i18n: Translator,
        index: Index,
        owners: Owners,
        alerts: Alerts,
        job_text: JobText,
        receipts: Receipts,
        daily_writer: DailyWriter,
        auto_memory: AutoMemory,
        new_session: Callable[[Work], Session],
    ) -> None:
        self._settings, self._store, self._clock = settings, store, store.clock
        self._i18n, self._index, self._job_text = i18n, index, job_text
        self._receipts, self._daily_writer, self._auto_memory = receipts, daily_writer, auto_memory
        self._backlog, self._models = Backlog(store), ModelChoice(settings, store)
        self._failures = Failures(store, i18n, owners, alerts, receipts, self._models)
        self._listener = store.listen(Bell.SESSION)
        self.session = new_session(self)
        self._controls = Controls(store, i18n, owners, self.session, self._models, auto_memory)
        self._continuity = Continuity(store, i18n, self.session)
        self._renewal = Renewal(settings, store, self._models, self.session)
        self._conventions_notice = ConventionsNotice(index, i18n, alerts, self.session.claude)
        self._next_chores = 0.0
        self._failures.restarted()
        if (turn := self.session.turns.current()) and self._may_lack_text(turn):
            with self.session.serving():
                self.session.fail(turn, Cause.CRASHED, Translatable("The session restarted."))

    @property
    def status(self) -> str:
        pause = PAUSE.get(self._store)
        state = "working" if self.session.turns.current() else pause.reason if pause else "idle"
        return f"{state}; {Entries(self._store).count_unfiled()} waiting to be filed"

    async def step(self) -> None:
        try:
            await self._controls.serve()
            with self.session.serving():
                wake = await self._advance()
        except PaneError as error:
            self._failures.cannot_start(error)
            wake = self._clock.now() + WATCH_SECONDS
        await self._listener.wait(wake)

    async def _advance(self) -> float:
        """Do what can be done now; return when to look again."""
        if turn := self.session.turns.current():
            self._answer_question(turn)
            await self.session.watch(turn)
            return self._clock.now() + WATCH_SECONDS
        if presence.is_away(self._index.vault.root, self._store):
            # It works in the vault's folder, which may come back as another.
            await self.session.claude.stop()
            return self._clock.now() + IDLE_SECONDS
        await self._chores()
        await self._renewal.check()
        now, pause = self._clock.now(), PAUSE.get(self._store)
        if pause and pause.until > now:
            self._failures.tell_others(pause)
            if pause.cause is Cause.LIMITED:
                # Left running, it would continue the turn by itself when the limit resets.
                await self.session.claude.stop()
            return pause.until
        # Looked at first, so that a skill saved just before a message is loaded for it.
        waiting = self._backlog.waiting()
        batch = next_batch(waiting, now)
        if batch and not self.session.is_with(batch[0].address):
            await self.session.turn_to(batch[0].address)
            return now
        if not await self._continuity.make_ready(batch):
            return now
        self._failures.started()
        if batch:
            if turn := self._open_turn(now):
                await self.session.submit(turn)
            return now + WATCH_SECONDS
        later = (each.entry.due_at for each in waiting if each.entry.due_at > now)
        return min([now + IDLE_SECONDS, *later])

    def _may_lack_text(self, turn: Turn) -> bool:
        """Whether our restart may have cost an open turn its steering text or its retry context."""
        return self._backlog.is_repeat(turn) or _STEERING.get(self._store) == turn.id

    def _open_turn(self, now: float) -> Turn | None:
        """Choose a batch and give it to a new turn, so that nobody else can take it between."""
        with self._store.transaction():
            batch = next_batch(self._backlog.waiting(), now)
            if not batch or not self.session.is_with(batch[0].address):
                return None
            batch = list(takewhile(lambda entry: not self._skill_call(entry), batch)) or batch[:1]
            prompt = self._skill_call(batch[0]) or prompt_for(self._clock, batch)
            first, last = batch[0], batch[-1]
            turn = self.session.turns.open(prompt, first.address, first.trust, last.message_id)
            self._give(turn, batch)
        return self.session.turns.get(turn.id)

    def _skill_call(self, entry: Entry) -> str | None:
        """Return the owner's `/name ...` as Claude Code must be told it, if that is a skill."""
        match = re.fullmatch(r"/([\w-]+)(\s.*|)", entry.text, re.DOTALL)
        if match and entry.kind == "text" and entry.trust is Trust.OWNER:
            skill = self.session.claude.skills.get(match[1])
            return skill and f"/{skill}{match[2]}"
        return None

    def _interjections(self, turn: Turn) -> list[Entry]:
        """Return the owner's new words for a turn that their own words began. All else queues."""
        given = self._backlog.given(turn)
        if not given or any(entry.trust is not Trust.OWNER for entry in given):
            return []
        newest = max(entry.id for entry in given)
        candidates = [
            each
            for each in self._backlog.waiting()
            if (entry := each.entry).id > newest
            and entry.address == turn.address
            and entry.trust is Trust.OWNER
            and entry.kind in STEERING_KINDS
            and not (entry.failures or entry.filed or self._skill_call(entry))
        ]
        return next_batch(candidates, self._clock.now())

    def _give(self, turn: Turn, entries: list[Entry]) -> None:
        self._backlog.give(turn, entries)
        if any(map(OutsideText(self._store, self._index.vault).is_in_entry, entries)):
            self.session.turns.mix(turn)

    def _join(self, turn: Turn, entries: list[Entry]) -> None:
        self._give(turn, entries)
        self.session.turns.reply_to(turn, entries[-1].message_id)

    def _answer_question(self, turn: Turn) -> None:
        """Take the owner's next message as the answer to a question that allows one."""
        approvals = Approvals(self._store)
        asked = [
            each for each in approvals.of_turn(turn) if each.takes_words and each.answer is None
        ]
        if asked and (entries := self._interjections(turn)):
            with self._store.transaction():
                self._join(turn, entries)
                approvals.answer(asked[0].id, "\n".join(entry.text for entry in entries))

    async def _chores(self) -> None:
        now = self._clock.now()
        if now < self._next_chores:
            return
        self._next_chores = now + CHORE_SECONDS
        # Covers a `brain add` that was killed between storing its text and writing it.
        await asyncio.to_thread(self._daily_writer.write)
        await self._conventions_notice.check()

    # What the session asks of its `Work`.

    async def context(self, turn: Turn) -> str:
        store = self._store
        context = "\n".join([*notices.take(store), context_for(store, self._job_text, turn)])
        room = CONTEXT_MAX_CHARS - len(context)
        context += mentions.included(self._settings, owner_text(store, turn), room)
        seen = Seen.before(store, turn, self.session.claude.brief)
        notes = await related_notes(self._index, turn.prompt, context, seen, self._job_text)
        if notes.is_outside:
            self.session.turns.mix(turn)
        if notes.text:
            seen.save(store, turn)
        return f"{context}\n{notes.text}"

    async def between_calls(self, turn: Turn) -> None:
        if entries := self._interjections(turn):
            with self._store.transaction():
                self._join(turn, entries)
                _STEERING.set(self._store, turn.id)
            await self.session.steer(turn, prompt_for(self._clock, entries))
            _STEERING.clear(self._store)

    def compacted(self, turn: Turn) -> None:
        self._auto_memory.queue(turn.address)

    def answered(self, turn: Turn, reply: str) -> None:
        self._failures.answered()
        self._continuity.answered(turn)
        self._models.confirm()
        if turn.prompt == COMPACT:
            reply = self._i18n.gettext("The conversation is shortened.")
        self._finish(turn, reply.strip() or self._i18n.gettext("The model gave no reply."))

    def stopped(self, turn: Turn) -> None:
        notices.add(self._store, "The owner stopped your last turn. Do not take it up again.")
        self._continuity.go_back()
        self._finish(turn, self._i18n.gettext("Stopped."))

    def failed(self, turn: Turn, cause: Cause, detail: str) -> None:
        self._continuity.failed(self._backlog.given(turn), cause)
        self._failures.failed(turn, cause, detail)
        self._store.ring(Bell.SESSION)

    def _finish(self, turn: Turn, text: str) -> None:
        self._backlog.mark_filed(turn)
        own_links = urls_in(owner_text(self._store, turn))
        self._receipts.send(turn.address, text, turn.changeset, turn.reply_to, turn.id, own_links)
        self._store.ring(Bell.SESSION)
