"""One pass, from its start or from where a crash left it, to its report."""

import asyncio
import logging
import time
from collections.abc import Awaitable

from brain import alerts
from brain.agent.chat.backlog import PAUSE
from brain.capture.daily_writer import write_entries
from brain.errors import BrainError
from brain.home import Home
from brain.memory.upkeep import health
from brain.memory.upkeep.tidy import tidy
from brain.receipts import receipt, send_with_receipt
from brain.routines.nightly import report
from brain.routines.nightly.review import Review
from brain.routines.nightly.state import LAST_PASS, NIGHTLY, PassState
from brain.schedule import describe
from brain.schedule.runs import BELL
from brain.store import bell, requests
from brain.store.changesets import changeset_for
from brain.sync import service
from brain.text import code
from brain.vault.authorship import PROTECTED

MAX_TRIES = 6
CRASH_SECONDS, CHAT_SECONDS, UPKEEP_SECONDS = 10, 120, 3600
log = logging.getLogger(__name__)


class NightlyPass:
    def __init__(self, home: Home) -> None:
        self._home, self._store, self._i18n = home, home.store, home.i18n
        self._state = PassState.of(home.store)
        self._faults: list[str] = []
        self._sections: list[str] = []
        self.status = "starting"
        self.deadline = time.time() + CHAT_SECONDS  # Past it, the pass has hung.

    async def run(self) -> bool:
        """Return whether all went well."""
        self._begin()
        await self._part("syncing", asyncio.to_thread(service.catch_up, self._home))
        await self._part("waiting for the chat", self._let_chat_finish())
        review = Review(self._home, self._state, self._allow)
        await self._part("reviewing", review.run())
        self._faults += review.faults
        await self._part("tidying", asyncio.to_thread(self._tidy))
        await self._part("reporting", asyncio.to_thread(self._survey))
        self._finish()
        return not self._faults

    async def _part(self, status: str, work: Awaitable[None]) -> None:
        """A part that fails takes no other with it."""
        self.status = status
        self._allow(UPKEEP_SECONDS)
        try:
            await work
        except BrainError as error:
            self._faults.append(str(error))
        except Exception:
            log.exception("%s failed", status)
            self._faults.append(self._i18n.gettext("That did not work. The log says why."))

    def _allow(self, seconds: float) -> None:
        self.deadline = time.time() + seconds

    def _begin(self) -> None:
        state, store, now = self._state, self._store, time.time()
        with store.transaction():
            asked = requests.waiting(store, NIGHTLY)
            for request in asked:
                requests.finish(store, request)
            state.askers = list({*state.askers, *(request.origin for request in asked)})
            if asked or not state.retry_at or now < state.retry_at:
                state.tries, state.told_of_failure = 0, False
            state.tries += 1
            # Stands unless we get to the end.
            state.retry_at = now + CRASH_SECONDS if state.tries < MAX_TRIES else None
            state.changeset = state.changeset or changeset_for(NIGHTLY)
            state.save(store)

    async def _let_chat_finish(self) -> None:
        """What was sent a moment ago belongs to this pass."""
        store, deadline = self._store, time.time() + CHAT_SECONDS
        await asyncio.to_thread(write_entries, self._home)
        waiting = (
            "SELECT 1 FROM entries WHERE filed < revision AND NOT failures AND id NOT IN"
            " (SELECT entry_id FROM files WHERE step IS NOT NULL AND failures)"
        )
        while time.time() < deadline and store.row(waiting) and not store.recall(PAUSE):
            if not bell.ring(store.socket_dir / "session"):
                return
            await asyncio.sleep(0.5)

    def _tidy(self) -> None:
        assert self._state.changeset
        done = tidy(self._home, self._home.writer(self._state.changeset))
        if done.proposals or done.failed:
            text = self._i18n.gettext(
                "Possible duplicates: {proposals}. Notes that could not be tidied: {failed}. "
                "`brain tidy` lists them.",
                proposals=len(done.proposals),
                failed=len(done.failed),
            )
            self._sections.append(text)

    def _survey(self) -> None:
        home = self._home
        found = health.check(home)
        trend = health.record(home, found, home.local(time.time()).date())
        self._sections[:0] = [
            report.open_tasks(home),
            report.goals(home),
            report.health(home, found, trend),
        ]
        self._sections.append(report.random_card(home))

    def _finish(self) -> None:
        home, state, store = self._home, self._state, self._store
        assert state.changeset
        with store.transaction():
            delay = home.settings.cron_retry_seconds * 3 ** (state.tries - 1)
            again = self._faults and state.tries < MAX_TRIES
            state.retry_at = time.time() + delay if again else None
            changed = bool(receipt(home, state.changeset))
            # A retry that fails as the last one did is no news.
            if changed or state.reviewed or not (self._faults and state.told_of_failure):
                text = self._report(changed)
                for reader in state.askers or [home.admin]:
                    send_with_receipt(home, reader, text, state.changeset, None, None)
                store.remember(PROTECTED, None)
            if not self._faults:
                store.remember(LAST_PASS, time.time())
                alerts.clear(home, "brain-nightly")
            state.told_of_failure = bool(self._faults)
            state.changeset, state.askers, state.reviewed = None, [], 0
            state.save(store)
            store.ring(BELL)

    def _report(self, changed: bool) -> str:
        i18n, state = self._i18n, self._state
        day = self._home.local(time.time()).date()
        parts = [i18n.gettext("🌙 **Nightly pass, {day}**", day=day)]
        if self._faults:
            reasons = " ".join(dict.fromkeys(self._faults))
            lines = [i18n.gettext("⚠️ It failed, and nothing is lost. {reason}", reason=reasons)]
            if state.retry_at:
                when = describe.when(self._home, state.retry_at)
                lines.append(i18n.gettext("I will try again {when}.", when=when))
            parts.append("\n".join(lines))
        if spared := self._store.recall(PROTECTED):
            text = i18n.gettext(
                "I refused a change that would have removed your own text from {notes}.",
                notes=", ".join(map(code, spared)),
            )
            parts.append(text)
        tally = i18n.gettext("**Entries reviewed:** {count}", count=state.reviewed)
        if not changed:
            tally += "\n" + i18n.gettext("No note was changed.")
        return "\n\n".join(filter(None, [*parts, *self._sections, tally]))
