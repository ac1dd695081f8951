"""Checks who sent each update, and stores it as a message or as a command."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Callable
from functools import partial

from brain import commands
from brain.capture.inbox import Inbox
from brain.channels.capabilities import ChannelName
from brain.channels.routing import Json, Routing, storable
from brain.channels.telegram.best_effort import BestEffort
from brain.channels.telegram.parse import read_message
from brain.channels.telegram.topics import Topics
from brain.home import Home
from brain.store.origin import Address

UPDATE_TYPES = ["message", "edited_message", "callback_query", "stopped_message_generation"]
PRESS = "press:"
# Telegram tells of these in a message, but they are the owner arranging the chat.
HOUSEKEEPING = {
    *("pinned_message", "message_auto_delete_timer_changed", "chat_background_set"),
    *("write_access_allowed", "forum_topic_created", "forum_topic_edited"),
}
log = logging.getLogger(__name__)


def sender_of(kind: str, body: Json) -> int | None:
    """Return who sent an update, if it is from their private chat, where only they read replies."""
    chat = body.get("message", body).get("chat", {}).get("id")
    if kind == "stopped_message_generation":
        return chat if isinstance(chat, int) else None  # It names no user; a private chat is one.
    user = body.get("from", {}).get("id")
    return user if isinstance(user, int) and user == chat else None


def _first_name(body: Json) -> str:
    return str(body.get("from", {}).get("first_name", ""))


class Router:
    def __init__(self, home: Home, best_effort: BestEffort, heard: Callable[[int], None]) -> None:
        """`heard` is told each chat in which the owner has just done something."""
        self._home, self._store = home, home.store
        self._best_effort, self._routing = best_effort, Routing(home, heard)

    def learn_names(self) -> None:
        """Name those who last wrote before names were kept, so that others can speak of them."""
        owners = self._home.owners
        for chat in owners.allowed if owners.is_shared else []:
            if chat.channel is ChannelName.TELEGRAM and (
                raw := Inbox(self._store).latest_raw(chat)
            ):
                owners.admit(chat, "", _first_name(json.loads(raw)))

    def receive(self, updates: list[Json]) -> None:
        """Store a batch whole, or raise. Only then is anything acknowledged."""
        with self._store.transaction():
            acknowledgements = [self._receive(storable(update)) for update in updates]
        for acknowledge in filter(None, acknowledgements):
            acknowledge()

    def _receive(self, update: Json) -> Callable[[], None] | None:
        """Store one update. An owner's that cannot be read is kept as it came, and blocks none."""
        origin = None
        try:
            kind = next((kind for kind in UPDATE_TYPES if kind in update), "")
            if origin := self._admit(kind, update.get(kind, {})):
                with self._store.savepoint(), self._home.owners.serving(origin):
                    return self._route(update["update_id"], origin, kind, update[kind])
        except sqlite3.OperationalError:
            raise  # The disk or the database is at fault, and Telegram keeps the batch.
        except Exception:
            log.exception("an update cannot be read")
            if origin:
                digest = hashlib.sha256(json.dumps(update).encode()).hexdigest()
                self._routing.keep_unread(f"telegram:{digest}", origin, update)
        return None

    def _admit(self, kind: str, body: Json) -> Address | None:
        if (user := sender_of(kind, body)) is None:
            log.info("ignored an update that is not from a private chat")
            return None
        origin, text = Address(ChannelName.TELEGRAM, user), str(body.get("text"))
        return origin if self._routing.admit(origin, text, _first_name(body)) else None

    def _route(
        self, update_id: int, origin: Address, kind: str, body: Json
    ) -> Callable[[], None] | None:
        Topics(self._store).remember(origin.chat, body.get("message", body))
        if kind == "callback_query":
            key, message_id = PRESS + body["id"], body["message"].get("message_id")
            if not self._routing.take_press(key, origin, message_id, body.get("data", "")):
                return partial(self._best_effort.answer_press, body["id"])
        elif kind == "stopped_message_generation":
            key = f"stop:{body['draft_id']}"
            commands.submit(self._home, key, origin, None, f"/stop {body['draft_id']}")
        elif HOUSEKEEPING.isdisjoint(body) and self._take_message(update_id, origin, body):
            return partial(self._best_effort.react, origin.chat, int(body["message_id"]))
        return None

    def _take_message(self, update_id: int, origin: Address, raw: Json) -> bool:
        """Store a message or a command; return whether it is new content for the daily note."""
        # A new bot numbers its messages from 1 again, so the date is part of the key.
        key, is_edit = (
            f"telegram:{origin.chat}:{raw['message_id']}:{raw['date']}",
            "edit_date" in raw,
        )
        if "forward_origin" not in raw and "via_bot" not in raw:
            words = (raw.get("text", ""), raw["from"].get("language_code", ""), is_edit)
            if self._routing.take_command(key, origin, raw["message_id"], *words):
                return False
        if is_edit:
            key += f":{update_id}"
        return self._home.intake.accept(key, read_message(raw), json.dumps(raw)) is not None
