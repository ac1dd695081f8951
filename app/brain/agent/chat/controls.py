"""Carries out the commands that act on the session: /stop, /clear, /compact, /resume, /model."""

import logging
import sqlite3

from brain.agent.chat.pause import PAUSE
from brain.agent.claude.pane.client import PaneError
from brain.agent.models.choice import ModelChoice
from brain.agent.models.providers import PROVIDERS
from brain.agent.prompts import conversations
from brain.agent.session.auto_memory import AutoMemory
from brain.agent.session.session import COMPACT, Session
from brain.errors import BrainError, SetupError
from brain.locales import Translator
from brain.owners import Owners, serves_guest
from brain.store import Bell, Store
from brain.store.origin import SERVED, Trust
from brain.store.outbox import Button, Buttons, Outbox
from brain.store.requests import Request, Requests
from brain.store.turns import CHAT, CONVERSATION
from brain.text import clipped, code

LABEL_MAX_CHARS = 40
MAX_LISTED = 8

log = logging.getLogger(__name__)


class Controls:
    def __init__(
        self,
        store: Store,
        i18n: Translator,
        owners: Owners,
        session: Session,
        models: ModelChoice,
        auto_memory: AutoMemory,
    ) -> None:
        self._store, self._i18n, self._session = store, i18n, session
        self._models, self._auto_memory = models, auto_memory
        self._owners, self._requests = owners, Requests(store)
        models.forget_if_unusable()

    async def serve(self) -> None:
        self._auto_memory.send_receipts()
        for request in self._requests.waiting(Bell.SESSION):
            try:
                with self._owners.serving(request.address):
                    await self._serve(request)
            except (PaneError, SetupError, sqlite3.Error):
                raise  # These are no fault of the request, which is tried again.
            except Exception:
                log.exception("/%s failed", request.name)
                text = self._i18n.gettext("That did not work. The log says why.")
                self._finish(request, text, failed=True)

    async def _serve(self, request: Request) -> None:
        """Carry out a request. One that changes the session waits for the end of the turn."""
        turn = self._session.turns.current()
        is_theirs = turn and SERVED.get().has(turn.address)
        match request.name, request.argument:
            case "stop", number if turn and number == str(turn.id) and is_theirs:
                await self._session.interrupt(turn)
                self._finish(request)
            case "stop", _:
                self._finish(request, self._i18n.gettext("Nothing is running."))
            case "model", "":
                self._show_model(request)
            case "model", _ if serves_guest():  # It would send everybody's words elsewhere.
                admin = self._owners.people[0].name
                text = self._i18n.gettext("Only {name} can change that.", name=admin)
                self._finish(request, text, failed=True)
            case "resume", "":
                self._list_conversations(request)
            case "model", _ if turn is None:
                await self._model(request)
            case "resume", _ if turn is None:
                await self._resume(request)
            case "clear", _ if turn is None:
                self._clear(request)
            case "compact", _ if turn is None:
                await self._compact(request)

    def _clear(self, request: Request) -> None:
        with self._store.transaction():
            self._auto_memory.queue(request.address)
            if self._session.is_with(request.address):  # Else the process is another person's.
                self._session.claude.retire()
            self._session.claude.forget()
            self._session.turns.skip_hand_off()
            self._finish(request, self._i18n.gettext("A new conversation has begun."))

    async def _compact(self, request: Request) -> None:
        if not self._session.claude.has_conversation:
            self._finish(request, self._i18n.gettext("There is nothing to shorten yet."))
        elif await self._session.turn_to(request.address) and await self._session.make_ready():
            with self._store.transaction():
                turn = self._session.turns.open(
                    COMPACT, request.address, Trust.OUTSIDE, request.message_id
                )
                self._finish(request)
            await self._session.submit(turn)

    async def _resume(self, request: Request) -> None:
        store, i18n = self._store, self._i18n
        try:
            wanted = conversations.find(store, request.argument)
        except BrainError as error:
            self._finish(request, self._i18n.translate(error), failed=True)
            return
        if not await self._session.turn_to(request.address):
            return
        with store.transaction():
            if CONVERSATION.of(CHAT).get(store) != wanted.id:
                self._auto_memory.queue(request.address)
                self._session.claude.retire()
                self._session.turns.skip_hand_off()
                CONVERSATION.of(CHAT).set(store, wanted.id)
            self._session.claude.keep()
        await self._session.make_ready()
        if self._session.claude.has_conversation:
            text = i18n.gettext("Resumed: {opening}", opening=code(wanted.opening))
        else:
            text = i18n.gettext("That conversation is gone, so a new one has begun.")
        self._finish(request, text)

    def _list_conversations(self, request: Request) -> None:
        found = conversations.recent(self._store)[:MAX_LISTED]
        lines = [
            f"{each.short_id} · {self._store.clock.stamp(each.last_used)} · " + code(each.opening)
            for each in found
        ]
        buttons = [
            [Button(clipped(each.opening, LABEL_MAX_CHARS) or each.short_id, f"resume {each.id}")]
            for each in found
        ]
        text = "\n".join(lines) or self._i18n.gettext("There is no earlier conversation.")
        self._finish(request, text, buttons)

    async def _model(self, request: Request) -> None:
        choice = self._models
        try:
            model = choice.named(request.argument)
            await choice.try_out(model)
        except BrainError as error:
            reason = self._i18n.advice(self._i18n.translate(error))
            text = self._i18n.gettext(
                "{reason} I am still on {name}.", reason=reason, name=code(choice.name)
            )
            self._finish(request, text, failed=True)
            return
        with self._store.transaction():
            if model != choice.model:
                # The old model's usage limit, or its lapsed login, says nothing of this one.
                PAUSE.clear(self._store)
            choice.switch(model)
            self._show_model(request)

    def _show_model(self, request: Request) -> None:
        i18n = self._i18n
        text = i18n.gettext("Model: {name}", name=code(self._models.name))
        if not request.argument:
            names = ", ".join(PROVIDERS)
            text += "\n" + i18n.gettext(
                "Switch with /model name or /model provider:name. Providers: {names}.",
                names=names,
            )
        self._finish(request, text)

    def _finish(
        self,
        request: Request,
        text: str = "",
        buttons: Buttons = (),
        failed: bool = False,
    ) -> None:
        with self._store.transaction():
            self._requests.finish(request, failed=failed)
            if text:
                to, about = request.address, request.message_id
                Outbox(self._store).send(to, text, reply_to=about, buttons=buttons)
