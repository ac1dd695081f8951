"""Calls Discord through httpx, for short-lived processes that must work with its unit dead."""

import time
from typing import Any

from brain import bots
from brain.errors import BrainError, Translatable
from brain.settings import Settings

BAD_TOKEN = Translatable("Discord rejects the token. Check DISCORD_BOT_TOKEN.")
# Discord's codes for a user who takes no direct message from the bot.
CLOSED_CODES = (50007, 50278)
MAX_CHARS = 2000
TRIES, LONGEST_PAUSE_SECONDS = 3, 10
SUPPRESS_EMBEDS = 1 << 2
# Part of every message. A preview would make Discord fetch an address that outside text chose.
QUIET: dict[str, Any] = {
    "allowed_mentions": {"parse": [], "replied_user": False},
    "flags": SUPPRESS_EMBEDS,
}
# Discord's edge turns away a client that names itself in any other form.
USER_AGENT = "DiscordBot (https://github.com/Rapptz/discord.py, 2)"


def how_to_open(application: str) -> str:
    return Translatable(
        "A bot can write only to the members of its servers who allow direct messages. "
        "Add it to a server of your own: {link}",
        link=_install_link(application),
    )


def _install_link(application: str) -> str:
    return f"https://discord.com/oauth2/authorize?client_id={application}&scope=bot&permissions=0"


class Bot(bots.Bot):
    def __init__(self, settings: Settings, token: str) -> None:
        self._url = settings.discord_api_url
        self._headers = {"Authorization": f"Bot {token}", "User-Agent": USER_AGENT}

    def check(self) -> str:
        if not self._call("GET", "/users/@me/guilds"):
            raise BrainError(how_to_open(self._application()))
        return self._name()

    def send(self, chat: int, text: str) -> None:
        channel = self._call("POST", "/users/@me/channels", {"recipient_id": str(chat)})["id"]
        # Discord may count an emoji as two.
        text = text.encode("utf-16-le")[: 2 * MAX_CHARS].decode("utf-16-le", errors="ignore")
        message = {"content": text, **QUIET}
        self._call("POST", f"/channels/{channel}/messages", message)

    def invitation(self, code: str) -> str:
        return (
            f"Add the bot to a Discord server that you are in, if it is in none: "
            f"{_install_link(self._application())}\n"
            f"Then send {self._name()} this as a direct message: /start {code}"
        )

    def _name(self) -> str:
        return f"@{self._call('GET', '/users/@me')['username']}"

    def _application(self) -> str:
        return str(self._call("GET", "/oauth2/applications/@me")["id"])

    def _call(self, method: str, path: str, body: object = None) -> Any:
        for _ in range(TRIES):
            status, answer = bots.request(
                "Discord", method, self._url + path, json=body, headers=self._headers
            )
            # A new process cannot know how much of the chat's rate others have used.
            if status != 429 or answer.get("retry_after", 1) > LONGEST_PAUSE_SECONDS:
                break
            time.sleep(answer.get("retry_after", 1))
        if status == 401:
            raise BrainError(BAD_TOKEN)
        if status < 300:
            return answer
        if answer.get("code") in CLOSED_CODES:
            raise bots.NotStarted(how_to_open(self._application()))
        raise BrainError(Translatable("Discord refuses: {reason}", reason=answer.get("message")))
