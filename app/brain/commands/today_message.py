"""The message of `/today`: it carries out a press, and is drawn again with an Undo for each."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from threading import Lock

from brain.agenda.drawing import TOMORROW, Page, draw
from brain.commands.base import Reply
from brain.commands.ticking import SUBJECT, Ticking
from brain.commands.undoing import undo
from brain.errors import BrainError
from brain.home import Home
from brain.schedule.task_finder import RUN
from brain.store.facts import Fact
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.text import clipped
from brain.vault.journal import Journal

MAX_KEPT, MAX_SHOWN, LABEL_MAX_CHARS = 50, 5, 50
# Presses run side by side, and each must draw what the one before it left.
_ONE_AT_A_TIME = Lock()


@dataclass(frozen=True)
class Press:
    """A press that changed something. It is kept, since a button has no room to describe it."""

    request: int
    message: int | None
    text: str  # Markdown.
    changeset: str
    run: int | None  # Of the reminder that it answered.


_PRESSES = Fact[list[Press]]("today:presses:{}", [])


class TodayMessage:
    def __init__(self, home: Home, request: Request) -> None:
        self._home, self._request, self._i18n = home, request, home.i18n
        self._presses = _PRESSES.of(f"{request.channel}:{request.chat}")

    def reply(self, page: Page, action: str = "", subject: str = "") -> Reply:
        home, request = self._home, self._request
        home.index.watch()
        first, days = self._span(page)
        with _ONE_AT_A_TIME:
            news = self._act(action, subject) if action and request.is_press else ""
            agenda = home.agendas.gather(first, days, max_overdue=page.max_overdue)
            presses = self._standing()
        text, buttons = draw(agenda, self._i18n, page)
        lines = [press.text for press in presses[-MAX_SHOWN:]]
        if news and news not in lines:
            lines.append(news)
        for press in presses[-MAX_SHOWN:]:
            label = f"{self._i18n.gettext('Undo')}: {_headline(press.text)}"
            buttons.append([Button(label, f"today {page} undo {press.request}")])
        text = "\n\n".join(filter(None, [text, "\n".join(lines)]))
        return Reply(text, buttons, toast=_headline(news), in_place=True)

    def _span(self, page: Page) -> tuple[date, int]:
        today = self._home.clock.today()
        if page.what.isdecimal():
            return today, int(page.what)
        if "-" not in page.what:
            return today + timedelta(1 if page.what == TOMORROW else 0), 1
        try:
            return date.fromisoformat(page.what), 1
        except ValueError:
            text = self._i18n.gettext("There is no such day as {day}.", day=page.what)
            raise BrainError(text) from None

    def _standing(self) -> list[Press]:
        """Return this message's presses, less those that have been taken back."""
        store = self._home.store
        return [
            press
            for press in self._presses.get(store)
            if press.message == self._request.message_id
            and (press.run or Journal(store).standing(press.changeset))
        ]

    def _act(self, action: str, subject: str) -> str:
        """Carry out a press, and say what came of it."""
        home, request = self._home, self._request
        if action == "undo":
            return self._take_back(subject)
        if not re.fullmatch(SUBJECT, subject):
            return self._i18n.gettext("This button is no longer valid.")
        ticking = Ticking(home, request.address)
        outcome = ticking.tick(subject) if action == "tick" else ticking.put_off(subject)
        if outcome.undo:
            changeset = outcome.undo.command.split()[-1]
            run = int(subject[1:]) if subject.startswith(RUN) else None
            press = Press(request.id, request.message_id, outcome.text, changeset, run)
            self._presses.set(home.store, [*self._presses.get(home.store), press][-MAX_KEPT:])
        return outcome.text

    def _take_back(self, number: str) -> str:
        home, by = self._home, self._request.address
        if not (press := next((p for p in self._standing() if str(p.request) == number), None)):
            return self._i18n.gettext("There is nothing to undo.")
        if press.run is None:
            return undo(home, press.changeset, by).text
        reply = Ticking(home, by).reopen(press.run, press.changeset)
        if reply.spent:
            self._presses.set(home.store, [p for p in self._presses.get(home.store) if p != press])
        return reply.text


def _headline(markdown: str) -> str:
    """Return the start of a first line as plain text, for a button or a toast."""
    return clipped(re.sub(r"\\(\W|_)|`", r"\1", markdown.partition("\n")[0]), LABEL_MAX_CHARS)
