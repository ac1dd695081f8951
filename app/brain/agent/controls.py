"""The commands that act on the session itself: /stop, /clear, /compact and /model."""

import re

from brain.agent.model_choice import ModelChoice
from brain.agent.session import COMPACT, Session
from brain.home import Home
from brain.markup import code
from brain.settings import MODEL_NAME
from brain.store import outbox, requests
from brain.store.origin import Trust
from brain.store.requests import Request


class Controls:
    def __init__(self, home: Home, session: Session) -> None:
        self._home, self._store, self._words = home, home.store, home.words
        self._session = session

    async def serve(self) -> None:
        """A stop acts at once. The others wait for the end of the turn."""
        for request in requests.waiting(self._store, "session"):
            turn = self._session.turns.current()
            if request.name == "stop":
                if turn and str(turn.id) == request.argument:
                    await self._session.interrupt(turn)
                    self._finish(request)
                else:
                    self._finish(request, self._words.gettext("Nothing is running."))
            elif request.name == "model" and not request.argument:
                self._show_model(request)
            elif turn is None:
                await getattr(self, f"_{request.name}")(request)

    async def _clear(self, request: Request) -> None:
        with self._store.transaction():
            self._session.claude.retire(forget=True)
            self._session.turns.skip_hand_off()
            self._finish(request, self._words.gettext("A new conversation has begun."))

    async def _compact(self, request: Request) -> None:
        if not self._session.claude.has_conversation:
            self._finish(request, self._words.gettext("There is nothing to shorten yet."))
        elif await self._session.make_ready():
            with self._store.transaction():
                turn = self._session.turns.open(
                    COMPACT, request.origin, Trust.OUTSIDE, request.message_id
                )
                self._finish(request)
            await self._session.submit(turn)

    async def _model(self, request: Request) -> None:
        if not re.fullmatch(MODEL_NAME, request.argument):
            text = self._words.gettext("That is not a model's name. Try /model opus.")
            self._finish(request, text)
            return
        with self._store.transaction():
            ModelChoice(self._home).switch(request.argument)
            self._show_model(request)

    def _show_model(self, request: Request) -> None:
        name = code(ModelChoice(self._home).name)
        self._finish(request, self._words.gettext("Model: {name}", name=name))

    def _finish(self, request: Request, text: str = "") -> None:
        with self._store.transaction():
            requests.finish(self._store, request)
            if text:
                outbox.send(self._store, request.origin, text, reply_to=request.message_id)
