"""Checks the sender of what a chat app hears, and tells a command from a message."""

import json
import logging
from collections.abc import Callable, Collection
from typing import Any

from brain import commands
from brain.capture.message import UNKNOWN, Message
from brain.home import Home
from brain.locales.detection import guess_language
from brain.store import Bell
from brain.store.origin import Address
from brain.store.requests import Requests
from brain.text import encodable, fenced

Json = dict[str, Any]
# The reaction that says that a message is stored.
SEEN = "👀"
log = logging.getLogger(__name__)


class Routing:
    def __init__(self, home: Home, heard: Callable[[int], None]) -> None:
        """`heard` is told each chat in which an owner has just done something."""
        self._home, self._heard = home, heard

    def admit(self, origin: Address, text: str, profile_name: str) -> bool:
        """Return whether the sender is let in, perhaps by a code in this very text."""
        if not self._home.owners.admit(origin, text, profile_name):
            log.info("ignored an update from user %s, who is not allowed", origin.chat)
            return False
        self._heard(origin.chat)
        return True

    def take_press(self, key: str, origin: Address, message_id: int | None, command: str) -> bool:
        """Store a press; return whether the command runner will acknowledge it with its outcome."""
        commands.submit(self._home, key, origin, message_id, f"/{command}", is_press=True)
        return key in (each.key for each in Requests(self._home.store).waiting(Bell.COMMANDS))

    def take_command(
        self, key: str, origin: Address, message_id: int, text: str, language: str, is_edit: bool
    ) -> bool:
        """Store an owner's own words if they are a command; return whether they were.

        `language` is that of their client, if it tells.
        """
        i18n = self._home.i18n
        i18n.start_from(language)
        if not text.startswith("/start"):  # A random code may look like any language.
            i18n.follow(guess_language(text))
        return commands.submit(self._home, key, origin, message_id, text, is_edit=is_edit)

    def keep_unread(self, key: str, origin: Address, raw: Json) -> None:
        """Store, as it came, what nothing can read."""
        now, text = self._home.clock.now(), as_it_came(raw)
        message = Message(
            origin=origin, id=0, sent_at=now, kind=UNKNOWN, text=text, is_quotation=True
        )
        self._home.intake.accept(key, message)


def storable(raw: Json) -> Json:
    """Replace each half of a surrogate pair, which is valid in JSON and in nothing that we keep."""
    clean: Json = json.loads(encodable(json.dumps(raw, ensure_ascii=False)))
    return clean


def as_it_came(raw: Json, without: Collection[str] = ()) -> str:
    fields = {name: value for name, value in raw.items() if name not in without}
    return fenced(json.dumps(fields, ensure_ascii=False, indent=1), "json")
