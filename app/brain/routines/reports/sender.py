"""Sends the reports that are due."""

import logging
from collections.abc import Callable

from brain.agenda.gather import Agendas
from brain.locales import Translator
from brain.memory.index.database import Index
from brain.owners import Owners
from brain.receipts import Receipts
from brain.routines.reports.morning import Brief
from brain.routines.reports.timetable import Mornings, Weeks
from brain.settings import Settings
from brain.store.outbox import Outbox

log = logging.getLogger(__name__)


class Reports:
    def __init__(
        self,
        settings: Settings,
        index: Index,
        agendas: Agendas,
        i18n: Translator,
        owners: Owners,
        receipts: Receipts,
    ) -> None:
        self._index, self._store, self._agendas = index, index.store, agendas
        self._i18n, self._owners, self._receipts = i18n, owners, receipts
        self._mornings, self._weeks = Mornings(settings, self._store), Weeks(settings, self._store)

    def send_due(self) -> None:
        i18n = self._i18n
        failure = i18n.gettext("I could not make the morning brief. The log says why. Try /today.")
        self._if_due(self._mornings, self._brief, failure)
        failure = i18n.gettext("I could not make the weekly review. The log says why.")
        with self._owners.serving(None):
            self._if_due(self._weeks, self._review, failure)

    def _if_due(
        self, timetable: Mornings | Weeks, send: Callable[[float], None], failure: str
    ) -> None:
        at, wanted = timetable.next_at(), timetable.wanted_at()
        if at is None or wanted is None or max(at, wanted) > self._store.clock.now():
            return
        try:
            send(at)
        except Exception:
            log.exception("a report failed")
            with self._store.transaction():
                Outbox(self._store).send(self._owners.admin, failure)
                timetable.mark_sent(at)

    def _brief(self, at: float) -> None:
        briefs = {}
        for chat in [self._owners.admin, *(each.main_chat for each in self._owners.people[1:])]:
            with self._owners.serving(chat):
                briefs[chat] = Brief(self._index, self._agendas, self._i18n).draw()
        with self._store.transaction():
            for chat, (text, buttons) in briefs.items():
                Outbox(self._store).send(chat, text, buttons=buttons)
            self._mornings.mark_sent(at)

    def _review(self, at: float) -> None:
        from brain.routines.reports.weekly import WeeklyReview

        review = WeeklyReview(self._index, self._agendas, self._i18n, self._weeks, at)
        if not review.ask_model():
            review.send(self._owners.admin, self._receipts)
