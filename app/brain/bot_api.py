"""Calls the Bot API through httpx, for short-lived processes that must work with the bot dead."""

import time
from contextlib import suppress
from typing import Any

import httpx

from brain import http_client
from brain.errors import BrainError
from brain.settings import Settings

# The seconds before each further try of a call that could not connect, and so surely never left.
RECONNECT_DELAYS = (0, 0.5, 1)


def call(settings: Settings, method: str, **parameters: object) -> Any:
    if not (token := settings.telegram_bot_token):
        raise BrainError("TELEGRAM_BOT_TOKEN is not set.")
    url = f"{settings.telegram_api_url}/bot{token.get_secret_value()}/{method}"
    try:
        response = _post(url, parameters)
        if response.status_code in (401, 404):
            raise BrainError("Telegram rejects the token. Check TELEGRAM_BOT_TOKEN.")
        return response.raise_for_status().json()["result"]
    except (httpx.HTTPError, ValueError, KeyError) as error:
        # The error's own text holds the URL, and with it the token.
        raise BrainError(f"Telegram cannot be reached ({type(error).__name__}).") from None


def _post(url: str, parameters: dict[str, object]) -> httpx.Response:
    with http_client.client(20) as client:
        for delay in RECONNECT_DELAYS:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return client.post(url, data=parameters)
            time.sleep(delay)
        return client.post(url, data=parameters)
