"""Calls the Bot API through httpx, for short-lived processes that must work with the bot dead."""

import re
from pathlib import Path
from typing import Any

from brain import bots
from brain.errors import BrainError, Translatable
from brain.settings import Settings


def is_closed(description: str) -> bool:
    """Whether Telegram's reason for a refusal is that the bot may not write first."""
    return bool(re.search("chat not found|can't initiate|blocked by the user", description))


def press_start(bot_name: str) -> str:
    link = f"https://t.me/{bot_name}"
    return Translatable("A bot cannot write first. Open {link} and press Start.", link=link)


def start_link(settings: Settings, code: str, bot_name: str | None = None) -> str:
    """Return a link that opens the bot's chat and sends it `/start CODE`."""
    return f"https://t.me/{bot_name or call(settings, 'getMe')['username']}?start={code}"


def call(settings: Settings, method: str, **parameters: object) -> Any:
    """Make a call and return its result. A `BrainError` gives Telegram's reason.

    A parameter that is a `Path` is uploaded.
    """
    if not (token := settings.telegram_bot_token):
        raise BrainError(Translatable("{name} is not set.", name="TELEGRAM_BOT_TOKEN"))
    url = f"{settings.telegram_api_url}/bot{token.get_secret_value()}/{method}"
    answer = _post(url, parameters)
    if "result" in answer:
        return answer["result"]
    if is_closed(reason := str(answer.get("description"))):
        raise bots.NotStarted(press_start(call(settings, "getMe")["username"]))
    raise BrainError(Translatable("Telegram refuses: {reason}", reason=reason))


def _post(url: str, parameters: dict[str, object]) -> dict[str, Any]:
    files = {n: (v.name, v.read_bytes()) for n, v in parameters.items() if isinstance(v, Path)}
    data = {name: value for name, value in parameters.items() if name not in files}
    status, answer = bots.request("Telegram", "POST", url, data=data, files=files)
    if status in (401, 404):
        raise BrainError(Translatable("Telegram rejects the token. Check TELEGRAM_BOT_TOKEN."))
    return dict(answer)
