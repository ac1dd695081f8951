"""When the chat cannot file: what waits, for how long, and what the owner is told."""

import logging
import time

from brain import alerts
from brain.agent.chat.backlog import PAUSE, Backlog
from brain.agent.claude.pane.client import PaneError
from brain.agent.models.choice import ModelChoice
from brain.agent.session.process import NotReady
from brain.agent.session.session import LIMIT_RESET
from brain.home import Home
from brain.receipts import receipt, send_with_receipt
from brain.store import outbox, retry
from brain.store.origin import Channel
from brain.store.turns import Cause, Turn
from brain.text import code, code_block

NO_START, TOLD_OF_LIMIT = "claude start", "chat:told of limit"
CLOCK_SLACK_SECONDS = 3
log = logging.getLogger(__name__)


class Failures:
    def __init__(self, home: Home) -> None:
        self._home, self._store, self._i18n = home, home.store, home.i18n
        self._backlog = Backlog(home.store)

    def restarted(self) -> None:
        """A restart may have brought a new key."""
        if self._store.recall(PAUSE, {}).get("why") == Cause.LOGGED_OUT:
            self._store.remember(PAUSE, None)

    def started(self) -> None:
        for fault in (NO_START, "brain-pane", "brain-tmux"):
            alerts.clear(self._home, fault)
        if self._store.recall(PAUSE, {}).get("why") not in (None, Cause.LOGGED_OUT, Cause.LIMITED):
            self._store.remember(PAUSE, None)

    def answered(self) -> None:
        self._store.remember(PAUSE, None)
        self._store.remember(TOLD_OF_LIMIT, None)
        alerts.clear(self._home, Cause.LOGGED_OUT)

    def failed(self, turn: Turn, cause: Cause, detail: str) -> None:
        i18n, model = self._i18n, ModelChoice(self._home)
        if receipt(self._home, turn.changeset):
            text = i18n.gettext("I was cut off in the middle, and will pick up from here.")
            send_with_receipt(self._home, turn.origin, text, turn.changeset, None, None)
        if cause is not Cause.CRASHED and model.fall_back():
            text = i18n.gettext(
                "That model is not available, so I am back on {name}.", name=code(model.name)
            )
            outbox.send(self._store, turn.origin, text)
        elif cause is Cause.LOGGED_OUT:
            text = i18n.gettext(
                "Your message is saved, but filing waits for a login. Run `brain login` where "
                "I am installed, or check MODEL_KEY."
            )
            # Each try starts a new process, so these tries are slow from the first.
            first = self._pause(cause, longest=900, least_failures=4) == 4
            alerts.report(self._home, cause, text)
            admin = self._home.admin
            # With no bot, the alert itself shows in the terminal.
            if first and turn.origin != admin and admin.channel is Channel.TELEGRAM:
                self._tell(turn, text)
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

    def cannot_start(self, error: PaneError) -> None:
        log.warning("%s", error)
        if isinstance(error, NotReady):
            # The dialog stays on screen meanwhile, for the owner to answer with `brain attach`.
            lasting = bool(self._pause(str(error), least_failures=4))
        else:
            # The driver and tmux are usually back within seconds.
            lasting = self._pause(str(error), longest=3) >= 10
        if lasting:
            text = self._i18n.gettext(
                "Messages are saved, but I cannot file them. {reason}", reason=error
            )
            if isinstance(error, NotReady):
                text += "\n" + code_block(error.screen.strip()[-1500:])
            alerts.report(self._home, NO_START, text)

    def _tell(self, turn: Turn, text: str) -> None:
        outbox.send(self._store, turn.origin, text, reply_to=turn.reply_to, turn=turn.id)

    def _wait_for_limit(self, turn: Turn, detail: str) -> None:
        i18n, reset = self._i18n, self._store.recall(LIMIT_RESET)
        self._pause(Cause.LIMITED, least_failures=2, until=reset and reset + CLOCK_SLACK_SECONDS)
        if self._store.recall(TOLD_OF_LIMIT) == [reset]:
            return
        self._store.remember(TOLD_OF_LIMIT, [reset])
        if reset:
            text = i18n.gettext(
                "The usage limit is reached. It resets at {when}, and I will file everything "
                "then. Keep sending: it is all saved.",
                when=self._home.stamp(reset),
            )
        else:
            text = i18n.gettext(
                "Your message is saved, and I will file it when the usage limit allows. {reason}",
                reason=detail,
            )
        outbox.send(self._store, turn.origin, text)

    def _pause(
        self, why: str, longest: float = 300, least_failures: int = 1, until: float | None = None
    ) -> int:
        """For faults that are no message's fault. Returns how many there were in a row."""
        failures: int = max(self._store.recall(PAUSE, {}).get("failures", 0) + 1, least_failures)
        until = until or time.time() + retry.outage_delay(failures, longest)
        self._store.remember(PAUSE, {"until": until, "failures": failures, "why": why})
        return failures
