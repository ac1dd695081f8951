"""Decides what waits after a failure in the chat, for how long, and what the owner is told."""

import logging

from brain.agent.chat.backlog import Backlog
from brain.agent.chat.no_start import with_remedy
from brain.agent.chat.pause import PAUSE, Pause
from brain.agent.claude.hooks import FINAL, NEEDS_OWNER, Cause
from brain.agent.claude.pane.client import PaneError
from brain.agent.models.choice import ModelChoice
from brain.agent.prompts import notices
from brain.agent.session.process import NotReady
from brain.agent.session.session import LIMIT_RESET
from brain.alerts import Alerts
from brain.locales import Translator
from brain.owners import HOUSEHOLD, Owners
from brain.receipts import Receipts
from brain.store import Store, retry
from brain.store.entries import Entries
from brain.store.outbox import Outbox
from brain.store.turns import Turn
from brain.text import code, code_block

NO_START, USAGE_LIMIT, OTHERS_WAITING = "claude start", "usage limit", "others waiting"
CLOCK_SLACK_SECONDS = 3
log = logging.getLogger(__name__)


class Failures:
    def __init__(
        self,
        store: Store,
        i18n: Translator,
        owners: Owners,
        alerts: Alerts,
        receipts: Receipts,
        models: ModelChoice,
    ) -> None:
        self._store, self._i18n, self._alerts = store, i18n, alerts
        self._owners, self._receipts, self._models = owners, receipts, models
        self._backlog, self._outbox = Backlog(store), Outbox(store)

    def restarted(self) -> None:
        """End a wait that a restart may have mended, with new settings or a new release."""
        self._end_pause(*NEEDS_OWNER, Cause.CRASHED)

    def started(self) -> None:
        for fault in (NO_START, "brain-pane", "brain-tmux"):
            self._alerts.clear(fault)
        self._end_pause(Cause.CRASHED)

    def answered(self) -> None:
        PAUSE.clear(self._store)
        self._alerts.forget(USAGE_LIMIT)
        self._alerts.forget(OTHERS_WAITING)
        for cause in (*NEEDS_OWNER, Cause.OVERLOADED):
            self._alerts.clear(cause)

    def failed(self, turn: Turn, cause: Cause, detail: str) -> None:
        i18n, model = self._i18n, self._models
        self._backlog.put_back(turn)
        # Of several entries, any may be the one that was refused. Each is then tried alone.
        is_unclear = cause is Cause.REFUSED and len(self._backlog.given(turn)) > 1
        if cause in FINAL and not is_unclear:
            self._give_up(turn, cause, detail)
            return
        if self._receipts.lines(turn.changeset):
            text = i18n.gettext("I was cut off in the middle, and will pick up from here.")
            self._receipts.send(turn.address, text, turn.changeset)
        # A new model can also hang Claude Code, with a dialog. One crash may be chance.
        if (cause is not Cause.CRASHED or self._backlog.is_repeat(turn)) and model.fall_back():
            text = i18n.gettext(
                "That model is not available, so I am back on {name}.", name=code(model.name)
            )
            self._outbox.send(turn.address, text)
        elif cause in NEEDS_OWNER:
            # Each try starts a new process, so these tries are slow from the first.
            failures = self._pause(cause, longest=900, least_failures=4)
            self._report(turn, cause, detail, is_new=failures == 4)
        elif cause is Cause.OVERLOADED:
            if (failures := self._pause(cause)) >= retry.REPORT_AT:
                self._report(turn, cause, detail, is_new=failures == retry.REPORT_AT)
        elif cause is Cause.LIMITED:
            self._wait_for_limit(turn, detail)
        elif not self._backlog.given(turn):
            if turn.reply_to:
                self._tell(turn, i18n.gettext("That did not work. {reason}", reason=detail))
        elif self._backlog.mark_failed(turn):
            text = i18n.gettext(
                "This is saved in the daily note, but I could not file it. I will try again "
                "later, or now if you send /retry. {reason}",
                reason=detail,
            )
            self._tell(turn, text)

    def tell_others(self, pause: Pause) -> None:
        """Tell each other person who writes during a long pause, once, that their message waits."""
        is_long = pause.failures >= retry.REPORT_AT and pause.cause is not Cause.CRASHED
        if not (household := HOUSEHOLD.get()) or not (is_long or pause.cause is Cause.LIMITED):
            return
        chats = {each.entry.address for each in self._backlog.waiting()}
        others = {
            str(p.id): chat for chat in chats if (p := self._owners.whose(chat)) != household.me
        }
        for person in self._alerts.take_new(OTHERS_WAITING, others):
            with self._owners.serving(others[person]):
                text = self._i18n.gettext("Your message is saved, but filing has to wait.")
                self._outbox.send(others[person], text)

    def cannot_start(self, error: PaneError) -> None:
        log.warning("%s", error)
        reason = self._i18n.translate(error)
        if isinstance(error, NotReady):
            # The dialog stays on screen meanwhile, for the owner to answer with `brain attach`.
            self._pause(Cause.CRASHED, reason, least_failures=4)
            lasting = True
        else:
            # The driver and tmux are usually back within seconds.
            lasting = self._pause(Cause.CRASHED, reason, longest=3) >= 10
        if lasting:
            text = self._i18n.gettext(
                "Messages are saved, but I cannot file them. {reason}",
                reason=with_remedy(self._i18n, error),
            )
            if isinstance(error, NotReady) and error.screen:
                text += "\n" + code_block(error.screen.strip()[-1500:])
            self._alerts.report(NO_START, text)

    def _report(self, turn: Turn, cause: Cause, reason: str, *, is_new: bool) -> None:
        """Tell the admin why everything waits and, once, whoever else sent the message."""
        admin = self._alerts.admin
        with self._owners.serving(admin):
            self._alerts.report(cause, self._why_waiting(cause, reason))
        # With no bot, the alert itself shows in the terminal.
        if is_new and turn.address != admin and admin.capabilities.is_persistent:
            self._tell(turn, self._why_waiting(cause, reason))

    def _why_waiting(self, cause: Cause, reason: str) -> str:
        i18n = self._i18n
        if cause is Cause.LOGGED_OUT and not self._models.key_setting:
            text = i18n.gettext("Your message is saved, but filing waits for a login.")
        else:
            text = i18n.gettext("Your message is saved, but filing has to wait.")
        return f"{text} {reason}\n\n" + i18n.gettext("I keep trying, and /retry tries at once.")

    def _give_up(self, turn: Turn, cause: Cause, reason: str) -> None:
        """Leave the turn's entries until the owner asks for them again."""
        i18n, entries = self._i18n, self._backlog.given(turn)
        if cause is not Cause.REFUSED:  # That turn is no longer in the conversation.
            notices.add(self._store, "Your last turn was given up. Do not take it up unasked.")
        for entry in entries:
            Entries(self._store).give_up(entry.id)
        if entries:
            reason += " " + i18n.gettext(
                "Your message is in the daily note, but is not filed. /retry tries it again."
            )
        self._receipts.send(turn.address, reason, turn.changeset, turn.reply_to, turn.id)

    def _tell(self, turn: Turn, text: str) -> None:
        self._outbox.send(turn.address, text, reply_to=turn.reply_to, turn=turn.id)

    def _wait_for_limit(self, turn: Turn, detail: str) -> None:
        i18n, reset = self._i18n, LIMIT_RESET.get(self._store)
        self._pause(Cause.LIMITED, least_failures=2, until=reset and reset + CLOCK_SLACK_SECONDS)
        if reset:
            text = i18n.gettext(
                "The usage limit is reached. It resets at {when}, and I will file everything "
                "then. Keep sending: it is all saved.",
                when=self._store.clock.stamp(reset),
            )
        else:
            text = i18n.gettext(
                "Your message is saved, and I will file it when the usage limit allows. {reason}",
                reason=detail,
            )
        self._alerts.tell_once(USAGE_LIMIT, {str(reset): text}, turn.address)

    def _pause(
        self,
        cause: Cause,
        detail: str = "",
        *,
        longest: float = 300,
        least_failures: int = 1,
        until: float | None = None,
    ) -> int:
        """Pause for a fault that is no message's own; return how many there were in a row."""
        last = PAUSE.get(self._store)
        failures = max(last.failures + 1 if last and last.cause is cause else 1, least_failures)
        until = until or self._store.clock.now() + retry.outage_delay(failures, longest)
        PAUSE.set(self._store, Pause(cause=cause, detail=detail, until=until, failures=failures))
        return failures

    def _end_pause(self, *causes: Cause) -> None:
        if (pause := PAUSE.get(self._store)) and pause.cause in causes:
            PAUSE.clear(self._store)
