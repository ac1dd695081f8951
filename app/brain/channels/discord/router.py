"""Checks who sent each message, slash command or press, and stores it."""

import json
import logging
import sqlite3

from brain.channels.capabilities import ChannelName
from brain.channels.discord import markup, menu
from brain.channels.discord.api import DiscordApi
from brain.channels.discord.interactions import Interactions
from brain.channels.discord.parse import HOUSEKEEPING, read_message
from brain.channels.routing import SEEN, Json, Routing, storable
from brain.home import Home
from brain.store.origin import Address

SLASH_COMMAND, PRESS = 2, 3  # Kinds of interaction.
BOT_DM = 1  # Where one took place.
log = logging.getLogger(__name__)


class Router:
    def __init__(
        self, home: Home, api: DiscordApi, routing: Routing, interactions: Interactions
    ) -> None:
        self._home, self._store, self._api = home, home.store, api
        self._routing, self._interactions = routing, interactions

    def is_let_in(self, user: int) -> bool:
        return self._home.owners.is_let_in(Address(ChannelName.DISCORD, user))

    def receive(self, user: int, raw: Json) -> bool:
        """Store a message; return whether it is new content for the daily note.

        An owner's that cannot be read is kept as it came, and blocks none.
        """
        origin, raw = Address(ChannelName.DISCORD, user), storable(raw)
        if not self._admit(origin, raw["author"], str(raw.get("content"))):
            return False
        key = f"discord:{raw['id']}"
        try:
            with self._store.savepoint(), self._home.owners.serving(origin):
                return raw["type"] not in HOUSEKEEPING and self._take_message(key, origin, raw)
        except sqlite3.OperationalError:
            raise  # The disk or the database is at fault, and the message stays in hand.
        except Exception:
            log.exception("a message cannot be read")
            self._routing.keep_unread(f"{key}:unread", origin, raw)
            return False

    def show_seen(self, raw: Json) -> None:
        path = "/channels/{channel_id}/messages/{id}/reactions/{emoji}/@me"
        where = {"channel_id": raw["channel_id"], "id": raw["id"], "emoji": SEEN}
        self._api.start(self._api.call("PUT", path, **where))

    def receive_interaction(self, raw: Json) -> None:
        """Store a press or a slash command. Discord tells the user of one that gets no answer."""
        if "guild_id" in raw or raw.get("context", BOT_DM) != BOT_DM:
            return
        raw, key = storable(raw), f"discord:{raw['id']}"
        try:
            origin = Address(ChannelName.DISCORD, int(raw["user"]["id"]))
            if raw["type"] == PRESS:
                self._take_press(key, origin, raw)
            elif raw["type"] == SLASH_COMMAND:
                self._take_slash_command(key, origin, raw)
        except sqlite3.OperationalError:
            raise
        except Exception:
            log.exception("an interaction cannot be read")

    def _admit(self, origin: Address, user: Json, text: str) -> bool:
        name = user.get("global_name") or user.get("username", "")
        return self._routing.admit(origin, text, str(name))

    def _take_message(self, key: str, origin: Address, raw: Json) -> bool:
        message, language = read_message(origin, raw), raw.get("locale", "")
        # With a file or a forward, even "/undo" is a caption.
        if message.kind == "text" and message.forwarded_from is None:
            words = (raw["content"], language, message.edited)
            if self._routing.take_command(key, origin, message.id, *words):
                return False
        if message.edited:
            key += f":{raw['edited_timestamp']}"
        return self._home.intake.accept(key, message, json.dumps(raw)) is not None

    def _take_press(self, key: str, origin: Address, raw: Json) -> None:
        if self._admit(origin, raw["user"], ""):
            command, message_id = markup.command_of(raw["data"]), int(raw["message"]["id"])
            with self._home.owners.serving(origin):
                has_outcome = self._routing.take_press(key, origin, message_id, command)
            self._interactions.defer(raw, key if has_outcome else None)

    def _take_slash_command(self, key: str, origin: Address, raw: Json) -> None:
        text = menu.as_typed(raw["data"])
        if self._admit(origin, raw["user"], text):
            typed = {"id": raw["id"], "content": text, "locale": raw.get("locale", "")}
            with self._home.owners.serving(origin):
                self._take_message(key, origin, typed)
            self._interactions.echo(raw, text)
