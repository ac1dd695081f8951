"""Runs a sync, records how it went, and tells the owner once of whatever needs them."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from brain.alerts import Alerts
from brain.errors import BrainError
from brain.locales import Translator
from brain.locales.lists import first_lines
from brain.settings import Settings
from brain.store import Store, changesets
from brain.store.facts import Fact
from brain.store.origin import Address
from brain.store.outbox import Button
from brain.sync.apply import Conflict
from brain.sync.exchange import SyncResult, exchange
from brain.sync.questions import ANSWERS, Question
from brain.sync.status import STATUS, SyncStatus
from brain.text import code, encodable
from brain.vault import presence
from brain.vault.conflicts import copies_in
from brain.vault.journal import SYNC
from brain.vault.layout import Vault
from brain.vault.obsidian.faults import settings_faults
from brain.vault.verbatim import VerbatimWriter

FAULT, QUESTION = "sync", "sync question"
# A remote that was reached before is given this long to come back before the owner hears of it.
GRACE_SECONDS = 3600
MAX_LISTED = 10
_FAILING_SINCE = Fact[float | None]("sync:failing", None)


class Sync:
    def __init__(
        self, settings: Settings, store: Store, vault: Vault, i18n: Translator, alerts: Alerts
    ) -> None:
        self._settings, self._store, self._vault = settings, store, vault
        self._i18n, self._alerts = i18n, alerts

    @property
    def question(self) -> str | None:
        """The name of the question that waits for the owner's answer."""
        return next(iter(self._alerts.told(QUESTION)), None)

    def answer(self, question: str | None, *, remove: bool) -> bool:
        """Take the owner's answer; return whether that question is still the open one."""
        if question is None or question != self.question:
            return False
        with self._store.transaction():
            ANSWERS.set(self._store, ANSWERS.get(self._store) | {question: remove})
        return True

    def run(
        self, pulse: Callable[[], None] = lambda: None, *, is_asked: bool = False
    ) -> SyncResult:
        """Sync with the git remote. `pulse` is called while it waits, to feed a watchdog."""
        store = self._store
        # To undo a first sync would empty the vault, so a plain undo never does.
        has_synced = (status := STATUS.get(store)) and status.at
        work = changesets.SYNC if is_asked and has_synced else changesets.PULL
        result = SyncResult(changeset=changesets.changeset_for(work, store.clock))
        writer = VerbatimWriter(self._vault, store, result.changeset, SYNC)
        try:
            presence.require(self._vault.root, store, may_be_empty=True)
            exchange(self._settings, self._vault, store, writer, result, pulse)
        except BrainError as error:
            self._record_failure(error)
            raise
        else:
            with store.transaction():
                STATUS.set(store, SyncStatus(at=store.clock.now()))
                _FAILING_SINCE.clear(store)
                self._alerts.forget(QUESTION)
                self._alerts.clear(FAULT)
            text = self._i18n.gettext("Too large for the git remote, so kept only here:")
            self._list_new("sync large", text, result.too_large)
            text = self._i18n.gettext("I am not allowed to read these, so they are not synced:")
            self._list_new("sync unreadable", text, result.unreadable)
        finally:
            self._report_conflicts(result.conflicts)
            if result.repaired:
                text = self._i18n.gettext(
                    "The vault's git repository was damaged, so I mended it from the remote. "
                    "Your notes were not touched."
                )
                self._alerts.tell(text)
        return result

    def ask_again(self, question: Question, chats: Sequence[Address], *, is_new: bool) -> None:
        """Put a question to these chats. The admin has just had one that is new."""
        for chat in chats:
            if not (is_new and chat == self._alerts.admin):
                self._ask(question, chat)

    def _ask(self, question: Question, to: Address) -> None:
        text, labels = question.in_chat(self._i18n)
        buttons = [Button(labels[choice], f"sync {choice} {question.name}") for choice in labels]
        self._alerts.tell(self._listing(text, question.paths), to, buttons=[buttons])

    def catch_up(self) -> None:
        """Take in what other devices wrote, if there is a remote. `run` reports a failure."""
        if self._settings.vault_git_remote:
            with suppress(BrainError):
                self.run()

    def forget_remote(self) -> None:
        """Drop the status and the fault of a remote that is no longer set."""
        STATUS.clear(self._store)
        self._alerts.clear(FAULT)

    def report_copies(self) -> list[str]:
        """Tell the owner of new conflict copies, whichever program made them; return every one."""
        copies = copies_in(self._vault.root)
        text = self._i18n.gettext(
            "A conflict: two devices changed the same file, and both versions are kept. Take "
            "what you need from the copy, then delete it:"
        )
        self._list_new("sync copies", text, copies)
        return copies

    def report_settings(self) -> list[str]:
        """Tell the owner if the REST API is worked around; return a line for each such setting."""
        i18n, vault, faults = self._i18n, self._vault, []
        if setting := vault.obsidian and vault.obsidian.wrong_setting():
            text = i18n.gettext(
                "Obsidian's REST API cannot be used, so I write to the disk. Check {setting}.",
                setting=code(setting),
            )
            faults.append(i18n.advice(text))
        self._alerts.tell_once("sync settings", {fault: fault for fault in faults})
        return settings_faults(vault.settings, i18n) + faults

    def _record_failure(self, error: BrainError) -> None:
        store, now = self._store, self._store.clock.now()
        with store.transaction():
            last = status.at if (status := STATUS.get(store)) else None
            STATUS.set(store, SyncStatus(at=last, error=self._i18n.translate(error)))
            _FAILING_SINCE.set(store, since := _FAILING_SINCE.get(store) or now)
            if isinstance(error, Question):
                if self._alerts.take_new(QUESTION, [error.name]):
                    self._ask(error, self._alerts.admin)
            elif last is None or now - since > GRACE_SECONDS:
                text = self._i18n.gettext(
                    "Sync is not working. Your notes are safe here, and I keep trying.\n{reason}",
                    reason=code(self._i18n.translate(error)),
                )
                self._alerts.report(FAULT, text)

    def _report_conflicts(self, conflicts: dict[str, Conflict]) -> None:
        if not conflicts:
            return
        i18n = self._i18n
        texts = {
            Conflict.KEPT: i18n.gettext(
                "A conflict: one device removed what another changed. I kept:"
            ),
            Conflict.DOUBLED: i18n.gettext(
                "A conflict over the same lines. Both versions stand in:"
            ),
            Conflict.HIDDEN: i18n.gettext("A conflict in a hidden file. The other version is in:"),
            Conflict.MARKED: i18n.gettext(
                "Another device left both sides of a conflict, marked, in:"
            ),
        }
        for kind, text in texts.items():
            if paths := [path for path, conflict in conflicts.items() if conflict is kind]:
                self._alerts.tell(self._listing(text, paths))

    def _list_new(self, topic: str, text: str, paths: list[str]) -> None:
        with self._store.transaction():
            if new := self._alerts.take_new(topic, paths):
                self._alerts.tell(self._listing(text, new))

    def _listing(self, text: str, paths: Sequence[str]) -> str:
        lines = first_lines(self._i18n, [code(path) for path in paths], MAX_LISTED)
        return encodable("\n".join([text, "", *(f"- {line}" for line in lines)]).rstrip())
