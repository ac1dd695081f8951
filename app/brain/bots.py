"""Reaches a chat app with no help from its unit, for alerts, the doctor and pairing.

Each channel with a bot has a `Bot` in its `direct.py`, which is loaded only when it is asked for.
"""

import importlib
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

from brain import http_client
from brain.channels.capabilities import ChannelName
from brain.errors import BrainError, Translatable
from brain.settings import Settings

# The seconds before each further try of a call that could not connect, and so surely never left.
RECONNECT_DELAYS = (0, 0.5, 1)


class NotStarted(BrainError):
    """The user has not opened the chat, or has blocked the bot. Its text says how they open it."""


class Bot(ABC):
    """Each call raises a `BrainError` that gives the service's reason."""

    @abstractmethod
    def check(self) -> str:
        """Return the bot's name, if its token works and people can reach it."""

    @abstractmethod
    def send(self, chat: int, text: str) -> None:
        """Send as much of a plain text as fits one message."""

    @abstractmethod
    def invitation(self, code: str) -> str:
        """Return the link, or else the steps, by which somebody hands the bot this code."""


def bot(settings: Settings, channel: ChannelName) -> Bot:
    if not (token := settings.token_of(channel)):
        name = f"{channel.upper()}_BOT_TOKEN"
        raise BrainError(Translatable("{name} is not set.", name=name))
    found: Bot = importlib.import_module(f"brain.channels.{channel}.direct").Bot(settings, token)
    return found


def request(service: str, method: str, url: str, **options: Any) -> tuple[int, Any]:
    """Return the status of an HTTP call, and its answer as JSON."""
    import httpx  # Slow to import.

    try:
        with http_client.client(300 if options.get("files") else 20) as client:
            for delay in RECONNECT_DELAYS:
                with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                    response = client.request(method, url, **options)
                    break
                time.sleep(delay)
            else:
                response = client.request(method, url, **options)
        return response.status_code, response.json()
    except (httpx.HTTPError, ValueError, TypeError) as error:
        # The error's own text holds the URL, which may hold the token.
        raise BrainError(
            Translatable(
                "{service} cannot be reached ({reason}).",
                service=service,
                reason=type(error).__name__,
            )
        ) from None
