"""The commands that act on the session itself: /stop, /clear, /compact, /resume and /model."""

from collections.abc import Sequence

from brain.agent.chat.backlog import PAUSE
from brain.agent.models.choice import ModelChoice
from brain.agent.models.providers import PROVIDERS
from brain.agent.prompts import conversations
from brain.agent.session import auto_memory
from brain.agent.session.session import COMPACT, Session
from brain.errors import BrainError
from brain.home import Home
from brain.store import outbox, requests
from brain.store.origin import Trust
from brain.store.requests import Request
from brain.text import code

MAX_LISTED = 8


class Controls:
    def __init__(self, home: Home, session: Session) -> None:
        self._home, self._store, self._i18n = home, home.store, home.i18n
        self._session = session
        ModelChoice(home).forget_if_unusable()

    async def serve(self) -> None:
        """A stop acts at once. The others wait for the end of the turn."""
        auto_memory.send_receipts(self._home)
        for request in requests.waiting(self._store, "session"):
            turn = self._session.turns.current()
            if request.name == "stop":
                if turn and str(turn.id) == request.argument:
                    await self._session.interrupt(turn)
                    self._finish(request)
                else:
                    self._finish(request, self._i18n.gettext("Nothing is running."))
            elif request.name == "model" and not request.argument:
                self._show_model(request)
            elif request.name == "resume" and not request.argument:
                self._list_conversations(request)
            elif turn is None:
                await getattr(self, f"_{request.name}")(request)

    async def _clear(self, request: Request) -> None:
        with self._store.transaction():
            auto_memory.queue_auto_memory(self._home, request.origin)
            self._session.claude.retire(forget=True)
            self._session.turns.skip_hand_off()
            self._finish(request, self._i18n.gettext("A new conversation has begun."))

    async def _compact(self, request: Request) -> None:
        if not self._session.claude.has_conversation:
            self._finish(request, self._i18n.gettext("There is nothing to shorten yet."))
        elif await self._session.make_ready():
            with self._store.transaction():
                turn = self._session.turns.open(
                    COMPACT, request.origin, Trust.OUTSIDE, request.message_id
                )
                self._finish(request)
            await self._session.submit(turn)

    async def _resume(self, request: Request) -> None:
        store, i18n = self._store, self._i18n
        try:
            wanted = conversations.find(store, request.argument)
        except BrainError as error:
            self._finish(request, str(error), failed=True)
            return
        with store.transaction():
            if store.recall(conversations.CURRENT) != wanted.id:
                auto_memory.queue_auto_memory(self._home, request.origin)
                self._session.claude.retire()
                self._session.turns.skip_hand_off()
                store.remember(conversations.CURRENT, wanted.id)
        await self._session.make_ready()
        if self._session.claude.has_conversation:
            text = i18n.gettext("Resumed: {opening}", opening=code(wanted.opening))
        else:
            text = i18n.gettext("That conversation is gone, so a new one has begun.")
        self._finish(request, text)

    def _list_conversations(self, request: Request) -> None:
        found = conversations.recent(self._store)[:MAX_LISTED]
        lines = [
            f"{each.short_id} · {self._home.stamp(each.last_used)} · " + code(each.opening)
            for each in found
        ]
        buttons = [outbox.Button(each.short_id, f"resume {each.id}") for each in found]
        text = "\n".join(lines) or self._i18n.gettext("There is no earlier conversation.")
        self._finish(request, text, [row for row in (buttons[:4], buttons[4:]) if row])

    async def _model(self, request: Request) -> None:
        choice = ModelChoice(self._home)
        try:
            model = choice.named(request.argument)
            await choice.try_out(model)
        except BrainError as error:
            text = self._i18n.gettext(
                "{reason} I am still on {name}.", reason=error, name=code(choice.name)
            )
            self._finish(request, text, failed=True)
            return
        with self._store.transaction():
            if model != choice.model:
                # The old model's usage limit, or its lapsed login, says nothing of this one.
                self._store.remember(PAUSE, None)
            choice.switch(model)
            self._show_model(request)

    def _show_model(self, request: Request) -> None:
        i18n = self._i18n
        text = i18n.gettext("Model: {name}", name=code(ModelChoice(self._home).name))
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
        buttons: Sequence[Sequence[outbox.Button]] = (),
        failed: bool = False,
    ) -> None:
        with self._store.transaction():
            requests.finish(self._store, request, failed=failed)
            if text:
                to, about = request.origin, request.message_id
                outbox.send(self._store, to, text, reply_to=about, buttons=buttons)
