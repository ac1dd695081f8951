"""The Bot API through httpx, for short-lived processes that must work with the bot dead."""

from typing import Any

import httpx

from brain.errors import BrainError
from brain.settings import Settings


def call(settings: Settings, method: str, **parameters: object) -> Any:
    if not (token := settings.telegram_bot_token):
        raise BrainError("TELEGRAM_BOT_TOKEN is not set.")
    url = f"{settings.telegram_api_url}/bot{token.get_secret_value()}/{method}"
    try:
        with httpx.Client(transport=httpx.HTTPTransport(retries=3), timeout=20) as client:
            response = client.post(url, data=parameters)
        if response.status_code in (401, 404):
            raise BrainError("Telegram rejects the token. Check TELEGRAM_BOT_TOKEN.")
        return response.raise_for_status().json()["result"]
    except (httpx.HTTPError, ValueError, KeyError) as error:
        # The error's own text holds the URL, and with it the token.
        raise BrainError(f"Telegram cannot be reached ({type(error).__name__}).") from None
