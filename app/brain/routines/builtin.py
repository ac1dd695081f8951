"""Runs the jobs that need no model."""

import logging
from collections.abc import Sequence

from brain.errors import BrainError
from brain.locales import Translator
from brain.locales.lists import first_lines
from brain.memory.index.database import Index
from brain.memory.upkeep import health
from brain.routines.nightly.inbox_notes import inbox_files, inbox_folders
from brain.routines.outcomes import Outcomes
from brain.schedule.runs import Run, Runs, RunState
from brain.store import Store
from brain.store.changesets import CAPTURE
from brain.text import code
from brain.vault.journal import TEMPLATE
from brain.vault.writer import Writer

MAX_LINES = 20
log = logging.getLogger(__name__)


class BuiltIns:
    def __init__(self, store: Store, index: Index, i18n: Translator, outcomes: Outcomes) -> None:
        self._store, self._index, self._vault = store, index, index.vault
        self._i18n, self._outcomes = i18n, outcomes

    def carry_out(self, run: Run) -> None:
        if run.state is RunState.RUNNING:
            # An earlier process began this run and died, perhaps at its time limit.
            self._outcomes.failed(run, self._i18n.gettext("It was cut short."))
            return
        Runs(self._store).begin(run)
        jobs = {"daily-note": self._daily_note, "inbox": self._inbox, "links": self._links}
        try:
            reply = jobs[run.job.text]()
        except BrainError as error:
            self._outcomes.failed(run, self._i18n.translate(error))
        except Exception:
            log.exception("job %s failed", run.job_id)
            self._outcomes.failed(run, self._i18n.gettext("That did not work. The log says why."))
        else:
            self._outcomes.succeeded(run, reply)

    def _daily_note(self) -> str:
        vault, now = self._vault, self._store.clock.local()
        path, writer = vault.daily_note(now.date()), Writer(vault, self._store, CAPTURE, TEMPLATE)
        with writer.lock():
            if vault.read_bytes(path) is None:
                writer.create(path, vault.new_daily_note(path, now.time(), now.tzinfo))
        return ""

    def _inbox(self) -> str:
        if not inbox_folders(self._vault):
            raise BrainError(self._i18n.gettext("The vault has no folder named Inbox."))
        lines = list(map(code, inbox_files(self._vault)))
        heading = self._i18n.ngettext(
            "{count} item is in the Inbox:",
            "{count} items are in the Inbox, oldest first:",
            len(lines),
        )
        return self._listing(heading, lines)

    def _links(self) -> str:
        broken = health.check(self._index).broken_links
        lines = [f"{code(path)} → {code(target)}" for path, target in broken]
        heading = self._i18n.ngettext(
            "{count} link is broken:", "{count} links are broken:", len(lines)
        )
        return self._listing(heading, lines)

    def _listing(self, heading: str, lines: Sequence[str]) -> str:
        """Return the list, or nothing if it is empty, so that nothing is sent."""
        shown = first_lines(self._i18n, lines, MAX_LINES)
        return "\n".join([heading, *(f"- {line}" for line in shown)]) if lines else ""
