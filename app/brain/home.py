"""Builds the parts of one installation, for the entry points and the commands.

Nothing below those takes a `Home`: it is given the parts that it needs. Most are built, and
imported, only when first asked for, so that a short command pays for nothing else.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

from brain.clock import Clock
from brain.settings import Settings
from brain.store import Store
from brain.vault.layout import Vault
from brain.vault.open import open_vault_folder

if TYPE_CHECKING:
    from brain.agenda.gather import Agendas
    from brain.agent.models.choice import ModelChoice
    from brain.agent.session.auto_memory import AutoMemory
    from brain.agent.tools.base import ToolContext
    from brain.alerts import Alerts
    from brain.capture.daily_writer import DailyWriter
    from brain.capture.intake import Intake
    from brain.capture.speech import Transcriber
    from brain.locales import Translator
    from brain.memory.index.database import Index
    from brain.owners import Owners
    from brain.receipts import Receipts
    from brain.routines.doctor.report import Doctor
    from brain.routines.outcomes import Outcomes
    from brain.routines.reports.sender import Reports
    from brain.schedule.describe import JobText
    from brain.schedule.reminders import Reminders
    from brain.schedule.task_finder import TaskFinder
    from brain.sign_ins import SignIns
    from brain.store.origin import Address
    from brain.sync.service import Sync
    from brain.vault.journal import Author
    from brain.vault.writer import Writer


@dataclass(frozen=True, eq=False)
class Home:
    settings: Settings
    store: Store
    vault: Vault

    @classmethod
    def open(cls, settings: Settings, *, seed: bool = True, clock: Clock | None = None) -> Self:
        """Open `state.db` and the vault. With `seed`, an empty vault gets the starter notes."""
        store = Store(settings.runtime_dir, settings.socket_dir, clock or Clock(settings.tz))
        return cls(settings, store, open_vault_folder(settings, store, seed=seed))

    def writer(self, changeset: str, author: "Author", *, may_configure: bool = False) -> "Writer":
        from brain.vault.writer import Writer

        return Writer(self.vault, self.store, changeset, author, may_configure=may_configure)

    def tool_context(self, writer: "Writer", origin: "Address | None" = None) -> "ToolContext":
        from brain.agent.tools.base import ToolContext

        return ToolContext(
            self.settings, self.store, self.i18n, self.index, self.job_text, writer, origin
        )

    @property
    def clock(self) -> Clock:
        return self.store.clock

    @cached_property
    def i18n(self) -> "Translator":
        from brain.locales import Translator

        return Translator(self.store, self.settings.brain_lang, self.settings.is_server)

    @cached_property
    def owners(self) -> "Owners":
        from brain.owners import Owners

        return Owners(self.settings, self.store)

    @cached_property
    def alerts(self) -> "Alerts":
        from brain.alerts import Alerts

        return Alerts(self.store, self.i18n, self.owners)

    @cached_property
    def sign_ins(self) -> "SignIns":
        from brain.sign_ins import SignIns

        return SignIns(self.settings, self.store, self.owners)

    @cached_property
    def index(self) -> "Index":
        from brain.memory.index.database import Index

        return Index(self.vault, self.store, self.settings.embeddings, self.settings.ocr_languages)

    @cached_property
    def agendas(self) -> "Agendas":
        from brain.agenda.gather import Agendas

        return Agendas(self.store, self.index, self.i18n)

    @cached_property
    def intake(self) -> "Intake":
        from brain.capture.intake import Intake

        return Intake(self.store, self.vault, self.i18n)

    @cached_property
    def daily_writer(self) -> "DailyWriter":
        from brain.capture.daily_writer import DailyWriter

        return DailyWriter(self.store, self.vault, self.i18n, self.alerts, self.owners)

    @cached_property
    def transcriber(self) -> "Transcriber":
        from brain.capture.speech import Transcriber

        def names() -> list[str]:
            from brain.memory.vocabulary import common_names  # Large, and may go unused.

            return common_names(self.index)

        return Transcriber(self.settings, self.i18n.known_language, names)

    @cached_property
    def sync(self) -> "Sync":
        from brain.sync.service import Sync

        return Sync(self.settings, self.store, self.vault, self.i18n, self.alerts)

    @cached_property
    def job_text(self) -> "JobText":
        from brain.schedule.describe import JobText

        return JobText(self.i18n, self.clock, self.settings.cron_enabled)

    @cached_property
    def reminders(self) -> "Reminders":
        from brain.schedule.reminders import Reminders

        return Reminders(
            self.index,
            self.i18n,
            self.owners,
            self.job_text,
            60 * self.settings.appointment_warning_minutes,
        )

    @cached_property
    def task_finder(self) -> "TaskFinder":
        from brain.schedule.task_finder import TaskFinder

        return TaskFinder(self.index)

    @cached_property
    def receipts(self) -> "Receipts":
        from brain.receipts import Receipts

        return Receipts(self.store, self.vault, self.i18n, self.job_text)

    @cached_property
    def models(self) -> "ModelChoice":
        from brain.agent.models.choice import ModelChoice

        return ModelChoice(self.settings, self.store)

    @cached_property
    def auto_memory(self) -> "AutoMemory":
        from brain.agent.session.auto_memory import AutoMemory

        is_on = self.settings.auto_memory
        return AutoMemory(self.store, self.i18n, self.owners, self.receipts, is_on=is_on)

    @cached_property
    def outcomes(self) -> "Outcomes":
        from brain.routines.outcomes import Outcomes

        parts = (self.i18n, self.owners, self.job_text, self.receipts)
        return Outcomes(self.settings, self.store, *parts)

    @cached_property
    def reports(self) -> "Reports":
        from brain.routines.reports.sender import Reports

        parts = (self.index, self.agendas, self.i18n, self.owners, self.receipts)
        return Reports(self.settings, *parts)

    @cached_property
    def doctor(self) -> "Doctor":
        from brain.routines.doctor.report import Doctor

        return Doctor(self.settings, self.store, self.i18n, self.owners)
