"""Calls the Bot API through httpx, for short-lived processes that must work with the bot dead."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from brain import http_client
from brain.errors import BrainError
from brain.settings import Settings

# The seconds before each further try of a call that could not connect, and so surely never left.
RECONNECT_DELAYS = (0, 0.5, 1)


class NotStarted(BrainError):
    """The user has not pressed Start, or has blocked the bot."""


def is_closed(description: str) -> bool:
    """Whether Telegram's reason for a refusal is that the bot may not write first."""
    return bool(re.search("chat not found|can't initiate|blocked by the user", description))


def press_start(bot_name: str) -> str:
    return f"A bot cannot write first. Open https://t.me/{bot_name} and press Start."


def start_link(settings: Settings, code: str, bot_name: str | None = None) -> str:
    """Return a link that opens the bot's chat and sends it `/start CODE`."""
    return f"https://t.me/{bot_name or call(settings, 'getMe')['username']}?start={code}"


def call(settings: Settings, method: str, **parameters: object) -> Any:
    """Make a call and return its result. A `BrainError` gives Telegram's reason.

    A parameter that is a `Path` is uploaded.
    """
    if not (token := settings.telegram_bot_token):
        raise BrainError("TELEGRAM_BOT_TOKEN is not set.")
    url = f"{settings.telegram_api_url}/bot{token.get_secret_value()}/{method}"
    answer = _post(url, parameters)
    if "result" in answer:
        return answer["result"]
    if is_closed(reason := str(answer.get("description"))):
        raise NotStarted(press_start(call(settings, "getMe")["username"]))
    raise BrainError(f"Telegram refuses: {reason}")


def _post(url: str, parameters: dict[str, object]) -> dict[str, Any]:
    import httpx  # The bot itself needs only the words above.

    files = {n: (v.name, v.read_bytes()) for n, v in parameters.items() if isinstance(v, Path)}
    data = {name: value for name, value in parameters.items() if name not in files}
    try:
        with http_client.client(300 if files else 20) as client:
            for delay in RECONNECT_DELAYS:
                with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                    response = client.post(url, data=data, files=files)
                    break
                time.sleep(delay)
            else:
                response = client.post(url, data=data, files=files)
        if response.status_code in (401, 404):
            raise BrainError("Telegram rejects the token. Check TELEGRAM_BOT_TOKEN.")
        return dict(response.json())
    except (httpx.HTTPError, ValueError, TypeError) as error:
        # The error's own text holds the URL, and with it the token.
        raise BrainError(f"Telegram cannot be reached ({type(error).__name__}).") from None
