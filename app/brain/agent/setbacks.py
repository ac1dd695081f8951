"""When the chat cannot file: what waits, for how long, and what the owner is told."""

import logging
import time

from brain.agent.backlog import PAUSE, Backlog
from brain.agent.claude import NotReady
from brain.agent.model_choice import ModelChoice
from brain.agent.pane.client import PaneError
from brain.agent.receipt import receipt, send_with_receipt
from brain.agent.turns import Cause, Turn
from brain.home import Home
from brain.markup import code, code_block
from brain.store import outbox, retry

NO_START = "claude start"
log = logging.getLogger(__name__)


class Setbacks:
    def __init__(self, home: Home) -> None:
        self._home, self._store, self._words = home, home.store, home.words
        self._backlog = Backlog(home.store)

    def started(self) -> None:
        outbox.clear_fault(self._store, NO_START)
        if self._store.recall(PAUSE, {}).get("why") not in (None, Cause.LOGGED_OUT, Cause.LIMITED):
            self._store.remember(PAUSE, None)

    def answered(self) -> None:
        self._store.remember(PAUSE, None)
        for cause in (Cause.LOGGED_OUT, Cause.LIMITED):
            outbox.clear_fault(self._store, cause)

    def failed(self, turn: Turn, cause: Cause, detail: str) -> None:
        words, model = self._words, ModelChoice(self._home)
        if receipt(self._home, turn.changeset):
            text = words.gettext("I was cut off in the middle, and will pick up from here.")
            send_with_receipt(self._home, turn.origin, text, turn.changeset, None, None)
        if cause is Cause.LOGGED_OUT:
            text = words.gettext(
                "Your message is saved, but filing waits for a login. Run `brain login` where "
                "I am installed, or check MODEL_KEY."
            )
            self._wait_out(turn, cause, text)
        elif cause is Cause.LIMITED:
            text = words.gettext(
                "Your message is saved, and I will file it when the usage limit allows. {reason}",
                reason=detail,
            )
            self._wait_out(turn, cause, text)
        elif cause is Cause.NO_MODEL and model.fall_back():
            text = words.gettext(
                "That model is not available, so I am back on {name}.", name=code(model.name)
            )
            outbox.send(self._store, turn.origin, text)
        elif not self._backlog.given(turn):
            if turn.reply_to:
                self._tell(turn, words.gettext("That did not work. {reason}", reason=detail))
        elif self._backlog.mark_failed(turn):
            text = words.gettext(
                "This is saved in the daily note, but I could not file it. I will try again "
                "later, or now if you send /retry. {reason}",
                reason=detail,
            )
            self._tell(turn, text)

    def cannot_start(self, error: PaneError) -> None:
        log.warning("%s", error)
        # Only a dialog is slow to go away; the driver and tmux are back within seconds.
        longest = 300 if isinstance(error, NotReady) else 3
        if self._pause(str(error), longest) >= (2 if isinstance(error, NotReady) else 10):
            text = self._words.gettext(
                "Messages are saved, but I cannot file them. {reason}", reason=error
            )
            if isinstance(error, NotReady):
                text += "\n" + code_block(error.screen.strip()[-1500:])
            outbox.report_once(self._store, NO_START, self._home.admin, text)

    def _tell(self, turn: Turn, text: str) -> None:
        outbox.send(self._store, turn.origin, text, reply_to=turn.reply_to, turn=turn.id)

    def _wait_out(self, turn: Turn, cause: Cause, text: str) -> None:
        self._pause(cause)
        self._store.ring(turn.origin.bell)
        outbox.report_once(self._store, cause, turn.origin, text)

    def _pause(self, why: str, longest: float = 300) -> int:
        """For faults that are no message's fault. Returns how many there were in a row."""
        failures: int = self._store.recall(PAUSE, {"failures": 0})["failures"] + 1
        until = time.time() + retry.outage_delay(failures, longest)
        self._store.remember(PAUSE, {"until": until, "failures": failures, "why": why})
        return failures
