"""Runs every check, and makes one report of what they found."""

import asyncio
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from brain import bots
from brain.errors import BrainError
from brain.locales import Translator
from brain.owners import Owners
from brain.routines.doctor.checks import Check, Checks
from brain.routines.doctor.remedies import for_this_install
from brain.routines.doctor.server import Remark
from brain.routines.reports.timetable import CHECKUP, Checkup
from brain.settings import Settings
from brain.store import Bell, Store
from brain.store.entries import Entries
from brain.store.facts import Fact
from brain.store.origin import Address
from brain.store.outbox import Outbox

_GREETED = Fact[bool]("doctor:greeted", False)

log = logging.getLogger(__name__)


class Report(NamedTuple):
    healthy: bool
    text: str
    remarks: tuple[str, ...]


class Doctor:
    def __init__(self, settings: Settings, store: Store, i18n: Translator, owners: Owners) -> None:
        self._settings, self._store, self._i18n, self._owners = settings, store, i18n, owners

    async def examine(self) -> Report:
        i18n, checks = self._i18n, Checks(self._settings, self._store, self._i18n, self._owners)
        findings = await asyncio.gather(*(self._try(*check) for check in checks.all().items()))
        faults = [line for well, line in findings if not well]
        if faults:
            title = i18n.ngettext(
                "🔴 {count} thing needs your attention.",
                "🔴 {count} things need your attention.",
                len(faults),
            )
        else:
            title = i18n.gettext("🟢 All is well.")
        fine = [line for well, line in findings if well and line]
        remarks = tuple(line.removeprefix("✓ ") for line in fine if isinstance(line, Remark))
        return Report(not faults, "\n".join([title, "", *faults, *fine]), remarks)

    def send_daily(self, report: Report) -> None:
        """Send a red report, and the very first. A green one is the morning brief's last line."""
        store = self._store
        with suppress(sqlite3.OperationalError):  # A full disk is what a red report is for.
            CHECKUP.set(store, Checkup(store.clock.now(), report.healthy, report.remarks))
            store.ring(Bell.SCHEDULER)
        if not (self._settings.bots or report.healthy):
            with suppress(sqlite3.OperationalError):
                Outbox(store).send(self._owners.admin, report.text)
        elif not (report.healthy and self._settings.morning_time != "off" and _GREETED.get(store)):
            self.send(report.text)

    def send(self, report: str) -> None:
        """Send it past the outbox, since the bot may be what is broken. The first is introduced."""
        if (admin := self._owners.admin).channel not in self._settings.bots:
            return
        if not _GREETED.get(self._store):
            report = "\n\n".join([*self._introduction(admin), report])
        try:
            bots.bot(self._settings, admin.channel).send(admin.chat, report.replace("`", ""))
        except bots.NotStarted:
            if not _GREETED.get(self._store):
                Outbox(self._store).send(admin, report)  # The bot delivers it after Start.
                _GREETED.set(self._store, True)
            raise
        _GREETED.set(self._store, True)

    def _introduction(self, admin: Address) -> Iterator[str]:
        i18n, has_written = self._i18n, Entries(self._store).has_any_from(admin)
        # An owner who came by a pairing link was greeted then.
        if self._settings.listed_users[admin.channel] and not has_written:
            yield i18n.gettext("Hello! I am your second brain. Send me anything, or /help.")
        yield i18n.gettext(
            "This is my first report on whether all my parts work. /doctor makes one at any time."
        )

    async def _try(self, name: str, check: Check) -> tuple[bool, str]:
        try:
            found = await asyncio.to_thread(check)
        except BrainError as error:
            return False, f"🔴 {name}: {for_this_install(self._i18n.translate(error), self._i18n)}"
        except Exception:
            log.exception("the check %s failed", name)
            reason = self._i18n.gettext("That did not work. The log says why.")
            return False, f"🔴 {name}: {reason}"
        line = f"✓ {name}: {found}" if found else ""
        return True, Remark(line) if isinstance(found, Remark) else line
