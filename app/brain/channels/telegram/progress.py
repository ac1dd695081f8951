"""Shows a turn's progress: "typing", then one silent message with a Stop button.

Drafts show the reply as it grows, but on Android they take the Send button away. So they are used
only with TELEGRAM_DRAFTS.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from brain.capabilities import ChannelName
from brain.channels.protocol import ChannelError, PerhapsSent, Refused, RetryAfter
from brain.channels.telegram.api import BotApi, Json
from brain.channels.telegram.lazy_aiogram import methods, types
from brain.channels.telegram.markup import NO_PREVIEW, keyboard
from brain.channels.telegram.rendering import render
from brain.channels.telegram.splitting import Part
from brain.channels.telegram.topics import Topics
from brain.locales import Translator
from brain.store import Store
from brain.store.approvals import Approvals
from brain.store.facts import Fact
from brain.store.outbox import Button
from brain.store.turns import Turn, Turns
from brain.text.wikilinks import without_unfinished_link

# How far into a turn anything is shown, and how far the message is.
QUIET_SECONDS, LONG_SECONDS = 0.5, 8
# The least time between two changes. Telegram allows 40 drafts in 30 s.
DRAFT_GAP_SECONDS, EDIT_GAP_SECONDS = 1, 3
# Telegram shows a draft for 30 s, and "typing" for 5.
DRAFT_SECONDS, TYPING_SECONDS = 20, 4
TIMEOUT_SECONDS = 3
TAIL_CHARS = 600


class _StatusMessage(NamedTuple):
    turn: int
    chat: int
    id: int


# Stored, so that a bot that was restarted edits and deletes the same message.
_STATUS = Fact[_StatusMessage | None]("telegram:status", None)


@dataclass
class _Shown:
    """What has been shown of one turn, and when more may be."""

    turn: int
    as_draft: bool
    text: str | None = None
    may_send: bool = True
    next_change: float = 0
    next_renewal: float = 0


class Progress:
    def __init__(self, store: Store, i18n: Translator, api: BotApi, *, drafts: bool) -> None:
        self._store, self._i18n, self._api, self._drafts = store, i18n, api, drafts
        self._shown = _Shown(0, drafts)
        self._paused_until = 0.0

    async def refresh(self) -> float | None:
        """Show the running turn if that is due; return when to come back."""
        turn, now = Turns(self._store).current(), self._store.clock.now()
        if now < self._paused_until:
            return self._paused_until
        if turn and (turn.channel is not ChannelName.TELEGRAM or turn.reply_to is None):
            turn = None
        try:
            if (status := _STATUS.get(self._store)) and (not turn or turn.id != status.turn):
                await self._delete(status)
                return now
            return await self._show(turn, now) if turn else None
        except ChannelError as error:
            seconds = error.seconds if isinstance(error, RetryAfter) else TYPING_SECONDS
            self._paused_until = now + seconds
            return self._paused_until

    async def _show(self, turn: Turn, now: float) -> float:
        if self._shown.turn != turn.id:
            self._shown = _Shown(turn.id, self._drafts)
        if now < turn.opened_at + QUIET_SECONDS:
            return turn.opened_at + QUIET_SECONDS
        if Approvals(self._store).open_in(turn.address):
            # It is the owner's move. The question has replaced whatever was shown.
            self._shown.next_renewal = 0
            return now + DRAFT_GAP_SECONDS
        topic = Topics(self._store).of(turn.chat, turn.reply_to)
        place = {"chat_id": turn.chat, "message_thread_id": topic}
        show = self._show_draft if self._shown.as_draft else self._show_status
        return await show(turn, place, now)

    async def _show_draft(self, turn: Turn, place: Json, now: float) -> float:
        shown, said = self._shown, without_unfinished_link(turn.draft or "")
        markdown = "\n\n".join(filter(None, [said, turn.activity]))
        due = max(shown.next_change, shown.next_renewal if markdown == shown.text else 0)
        if now < due:
            return due
        shown.text = markdown
        shown.next_change, shown.next_renewal = now + DRAFT_GAP_SECONDS, now + DRAFT_SECONDS
        text, styles = _last_part(markdown)
        entities = [types.MessageEntity(**style) for style in styles]
        try:
            await self._call(
                methods.SendMessageDraft(
                    draft_id=turn.id, text=text, entities=entities, can_stop=True, **place
                )
            )
        except Refused:
            self._shown = _Shown(turn.id, as_draft=False)
        return now

    async def _show_status(self, turn: Turn, place: Json, now: float) -> float:
        shown, text = self._shown, self._status_text(turn)
        if now >= shown.next_renewal:
            shown.next_renewal = now + TYPING_SECONDS
            with suppress(Refused):
                await self._call(methods.SendChatAction(action="typing", **place))
            return now  # The turn may have ended meanwhile.
        if text == shown.text or not shown.may_send:
            return shown.next_renewal
        if now < (due := max(shown.next_change, turn.opened_at + LONG_SECONDS)):
            return min(due, shown.next_renewal)
        stop = keyboard([[Button(self._i18n.gettext("Stop"), f"stop {turn.id}")]])
        content: Json = {"text": text, "reply_markup": stop, "link_preview_options": NO_PREVIEW}
        if status := _STATUS.get(self._store):
            with suppress(Refused):  # The owner has deleted it, or it says this already.
                await self._call(
                    methods.EditMessageText(chat_id=status.chat, message_id=status.id, **content)
                )
        else:
            await self._send(turn, content | place)
        shown.text, shown.next_change = text, now + EDIT_GAP_SECONDS
        return now

    def _status_text(self, turn: Turn) -> str:
        """Return the end of the reply so far and what the agent is doing, as plain text."""
        said = _last_part(without_unfinished_link(turn.draft or "")).text
        if len(said) > TAIL_CHARS:
            said = f"…{said[-TAIL_CHARS:]}"
        doing = _last_part(turn.activity or self._i18n.gettext("⏳ Working…")).text
        return f"{said}\n\n{doing}".strip()

    async def _send(self, turn: Turn, message: Json) -> None:
        try:
            sent = await self._call(methods.SendMessage(disable_notification=True, **message))
        except (PerhapsSent, Refused):
            self._shown.may_send = False  # Each further try could leave another behind.
        else:
            _STATUS.set(self._store, _StatusMessage(turn.id, turn.chat, int(sent["message_id"])))

    async def _delete(self, status: _StatusMessage) -> None:
        with suppress(Refused):
            await self._call(methods.DeleteMessage(chat_id=status.chat, message_id=status.id))
        _STATUS.clear(self._store)

    async def _call(self, method: methods.TelegramMethod[Any]) -> Any:
        return await self._api.call(method, TIMEOUT_SECONDS)


def _last_part(markdown: str) -> Part:
    return (render(markdown[-12_000:]) or [Part("", [])])[-1]
