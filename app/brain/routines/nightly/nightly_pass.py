"""One pass, from its start or from where a crash left it, to its report."""

import asyncio
import logging
import time
from collections.abc import Awaitable

from brain.agenda.gather import Agendas
from brain.agent.chat.pause import PAUSE
from brain.alerts import Alerts
from brain.capture.daily_writer import DailyWriter
from brain.capture.files import Files
from brain.errors import BrainError
from brain.locales import Translator
from brain.memory.index.database import Index
from brain.memory.upkeep import health
from brain.memory.upkeep.health_history import record_score
from brain.memory.upkeep.proposals import Proposals, Question
from brain.memory.upkeep.tidy import tidy
from brain.receipts import Receipts
from brain.routines.earlier_merges import tell_of_earlier_merges
from brain.routines.nightly import report
from brain.routines.nightly.review import Review
from brain.routines.nightly.state import LAST_PASS, PASS_STATE, PassState
from brain.schedule.describe import JobText
from brain.settings import Settings
from brain.store import Bell, Store
from brain.store.changesets import changeset_for
from brain.store.entries import Entries
from brain.store.outbox import Buttons
from brain.store.requests import Requests
from brain.sync.service import Sync
from brain.text import code
from brain.vault.authorship.protection import PROTECTED
from brain.vault.journal import UPKEEP
from brain.vault.writer import Writer

MAX_TRIES = 6
FAILURE = "nightly failure"
CRASH_SECONDS, CHAT_SECONDS, UPKEEP_SECONDS = 10, 120, 3600
log = logging.getLogger(__name__)


class NightlyPass:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        i18n: Translator,
        index: Index,
        agendas: Agendas,
        alerts: Alerts,
        job_text: JobText,
        receipts: Receipts,
        daily_writer: DailyWriter,
        sync: Sync,
    ) -> None:
        self._settings, self._store, self._clock = settings, store, store.clock
        self._i18n, self._index, self._alerts = i18n, index, alerts
        self._job_text, self._receipts = job_text, receipts
        self._daily_writer, self._sync = daily_writer, sync
        self._state = PASS_STATE.get(store) or PassState()
        self._faults: list[str] = []
        self._evening = report.Evening(index, agendas, i18n)
        self._sections: list[str] = []
        self._housekeeping: list[str] = []
        self._buttons: Buttons = ()
        self._question: Question | None = None
        self.status = "starting"
        self.deadline = time.monotonic() + CHAT_SECONDS  # Past it, the pass has hung.

    async def run(self) -> bool:
        """Run each part of the pass and report; return whether all went well."""
        self._begin()
        await self._part("syncing", asyncio.to_thread(self._sync.catch_up))
        await self._part("waiting for the chat", self._let_chat_finish())
        parts = (self._store, self._index.vault, self._i18n)
        review = Review(*parts, self._settings.cron_job_timeout, self._state, self._allow)
        await self._part("reviewing", review.run())
        self._faults += review.faults
        if review.has_given_up:
            self._alerts.forget(FAILURE)
        await self._part("tidying", asyncio.to_thread(self._tidy))
        await self._part("reporting", asyncio.to_thread(self._survey))
        self._finish()
        return not self._faults

    async def _part(self, status: str, work: Awaitable[None]) -> None:
        """Run one part of the pass. One that fails takes no other with it."""
        self.status = status
        self._allow(UPKEEP_SECONDS)
        try:
            await work
        except BrainError as error:
            self._faults.append(self._i18n.translate(error))
        except Exception:
            log.exception("%s failed", status)
            self._faults.append(self._i18n.gettext("That did not work. The log says why."))

    def _allow(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    def _begin(self) -> None:
        state, store, now = self._state, self._store, self._clock.now()
        with store.transaction():
            asked = Requests(store).waiting(Bell.NIGHTLY)
            for request in asked:
                Requests(store).finish(request)
            state.askers = list({*state.askers, *(request.address for request in asked)})
            if asked or not state.retry_at or now < state.retry_at:
                state.tries = 0
                self._alerts.forget(FAILURE)
            state.tries += 1
            # Schedule a retry now, in case of a crash. `_finish` replaces it.
            state.retry_at = now + CRASH_SECONDS if state.tries < MAX_TRIES else None
            state.changeset = state.changeset or changeset_for("nightly", self._clock)
            PASS_STATE.set(store, state)

    async def _let_chat_finish(self) -> None:
        """Wait for the chat to file what was sent a moment ago, which belongs to this pass."""
        store, deadline = self._store, time.monotonic() + CHAT_SECONDS
        await asyncio.to_thread(self._daily_writer.write)
        while time.monotonic() < deadline and store.has_listener(Bell.SESSION):
            failing = {file.entry_id for file in Files(store).unfinished() if file.failures}
            unfiled = Entries(store).unfiled()
            if PAUSE.get(store) or all(entry.failures or entry.id in failing for entry in unfiled):
                return
            await asyncio.sleep(0.5)

    def _tidy(self) -> None:
        assert self._state.changeset
        writer = Writer(self._index.vault, self._store, self._state.changeset, UPKEEP)
        # In case the vault was away at the first start.
        tell_of_earlier_merges(self._store, self._index.vault, self._i18n, self._alerts)
        done = tidy(self._index, self._i18n, writer)
        if done.proposals:
            text = self._i18n.ngettext(
                "{count} possible duplicate: /duplicates",
                "{count} possible duplicates: /duplicates",
                len(done.proposals),
            )
            self._housekeeping.append(text)
            proposals = Proposals(self._index, self._i18n)
            # One question at a time: while one is unanswered, only /process repeats it.
            if self._state.askers or not proposals.is_waiting_for_answer():
                self._question = proposals.next_question()
        if done.failed:
            self._sections.append(report.not_tidied(self._i18n, done.failed))

    def _survey(self) -> None:
        text, self._buttons = self._evening.tasks()
        self._sections.insert(0, text)
        trend = record_score(self._store, health.check(self._index).score)
        self._housekeeping.insert(0, report.health(self._i18n, trend))

    def _finish(self) -> None:
        state, store = self._state, self._store
        assert state.changeset
        with store.transaction():
            delay = self._settings.cron_retry_seconds * 3 ** (state.tries - 1)
            again = self._faults and state.tries < MAX_TRIES
            state.retry_at = self._clock.now() + delay if again else None
            changed = len(self._receipts.lines(state.changeset))
            is_new = self._alerts.take_new(FAILURE, ["failed"] if self._faults else [])
            # A retry that fails as the last one did is no news.
            if changed or state.reviewed or is_new or not self._faults:
                text = self._report(changed)
                for reader in state.askers or [self._alerts.admin]:
                    self._receipts.send_folded(reader, text, state.changeset, self._buttons)
                PROTECTED.clear(store)
            if self._question:
                asker = next(iter(state.askers), None)
                self._alerts.tell(self._question.text, asker, self._question.buttons)
            if not self._faults:
                LAST_PASS.set(store, self._clock.now())
                self._alerts.clear("brain-nightly")
            state.changeset, state.askers, state.reviewed = None, [], 0
            state.summaries, state.from_inbox = [], []
            PASS_STATE.set(store, state)
            store.ring(Bell.SCHEDULER)

    def _report(self, changed: int) -> str:
        i18n, state = self._i18n, self._state
        parts = [self._evening.title]
        if self._faults:
            reasons = " ".join(dict.fromkeys(self._faults))
            lines = [i18n.gettext("⚠️ It failed, and nothing is lost. {reason}", reason=reasons)]
            if state.retry_at:
                when = self._job_text.briefly(state.retry_at)
                lines.append(i18n.gettext("I will try again {when}.", when=when))
            parts.append("\n".join(lines))
        if protected := PROTECTED.get(self._store):
            text = i18n.gettext(
                "I refused a change that would have removed your own text from {notes}.",
                notes=", ".join(map(code, protected)),
            )
            parts.append(text)
        tally = [
            i18n.ngettext("{count} entry reviewed", "{count} entries reviewed", state.reviewed),
            i18n.ngettext("{count} change", "{count} changes", changed),
        ]
        parts += self._evening.summaries(state.summaries)
        parts += [report.from_inbox(i18n, state.from_inbox), *self._sections]
        return "\n\n".join(filter(None, [*parts, "🧹 " + " · ".join(tally + self._housekeeping)]))
