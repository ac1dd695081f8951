"""The door: who may speak, and where each update goes."""

import json
import logging
from collections.abc import Callable
from functools import partial

from brain import commands, pairing
from brain.capture import intake
from brain.channels.telegram.api import Json
from brain.channels.telegram.best_effort import BestEffort
from brain.channels.telegram.parse import read_message
from brain.home import Home
from brain.locales.detection import guess_language
from brain.store.origin import Address, Channel

UPDATE_TYPES = ["message", "edited_message", "callback_query", "stopped_message_generation"]
PRESS = "press:"
# Telegram tells of these in a message, but they are the owner arranging the chat.
HOUSEKEEPING = {
    *("pinned_message", "message_auto_delete_timer_changed", "chat_background_set"),
    *("write_access_allowed", "forum_topic_created", "forum_topic_edited"),
}
log = logging.getLogger(__name__)


def sender_of(kind: str, body: Json) -> int | None:
    """Who sent an update, if they did so in their private chat, where nobody else reads replies."""
    chat = body.get("message", body).get("chat", {}).get("id")
    if kind == "stopped_message_generation":
        return chat if isinstance(chat, int) else None  # It names no user; a private chat is one.
    user = body.get("from", {}).get("id")
    return user if isinstance(user, int) and user == chat else None


class Router:
    def __init__(self, home: Home, best_effort: BestEffort, heard: Callable[[int], None]) -> None:
        """`heard` is told each chat in which the owner has just done something."""
        self._home, self._store = home, home.store
        self._best_effort, self._heard = best_effort, heard

    def receive(self, updates: list[Json]) -> None:
        """Store a batch whole, or raise. Only then is anything acknowledged."""
        with self._store.transaction():
            acknowledgements = [self._route(update) for update in updates]
        for acknowledge in filter(None, acknowledgements):
            acknowledge()

    def _route(self, update: Json) -> Callable[[], None] | None:
        kind = next((kind for kind in UPDATE_TYPES if kind in update), "")
        body = update.get(kind, {})
        user = sender_of(kind, body)
        if user is None or not (
            user in self._home.owners or pairing.pair(self._home, user, body.get("text", ""))
        ):
            log.info("ignored an update from user %s, who is not allowed", user)
            return None
        self._heard(user)
        origin = Address(Channel.TELEGRAM, user)
        if kind == "callback_query":
            message_id = body["message"].get("message_id")
            text = f"/{body.get('data', '')}"
            commands.submit(self._home, PRESS + body["id"], origin, message_id, text, button=True)
        elif kind == "stopped_message_generation":
            key = f"stop:{body['draft_id']}"
            commands.submit(self._home, key, origin, None, f"/stop {body['draft_id']}")
        elif HOUSEKEEPING.isdisjoint(body) and self._take_message(
            update["update_id"], origin, body
        ):
            return partial(self._best_effort.react, user, body["message_id"])
        return None

    def _take_message(self, update_id: int, origin: Address, raw: Json) -> bool:
        """Return whether it is new content for the daily note."""
        # A new bot numbers its messages from 1 again, so the date is part of the key.
        key = f"telegram:{origin.chat}:{raw['message_id']}:{raw['date']}"
        if "forward_origin" not in raw and "via_bot" not in raw:
            self._follow_language(raw)
            text = raw.get("text", "")
            # An edited command keeps its key, so it does not run again.
            if commands.submit(self._home, key, origin, raw["message_id"], text):
                return False
        if "edit_date" in raw:
            key += f":{update_id}"
        return intake.accept(self._home, key, read_message(raw), json.dumps(raw)) is not None

    def _follow_language(self, raw: Json) -> None:
        i18n = self._home.i18n
        i18n.start_from(raw["from"].get("language_code", ""))
        i18n.follow(guess_language(raw.get("text", "")))
