"""The menu of slash commands. A command that is typed as an ordinary message works as well."""

from brain import commands
from brain.channels.discord.api import DiscordApi
from brain.channels.routing import Json
from brain.locales import Translator

# Discord's code for each of our languages that its client speaks.
LOCALES = ("ru", "tr")
MAX_DESCRIPTION_CHARS = 100
_ARGUMENT = {"type": 3, "name": "text", "description": "…", "required": False}


async def register(api: DiscordApi, i18n: Translator) -> None:
    """Replace the menu. It shows in direct messages with the bot, and in no server."""
    english, *others = (commands.menu(i18n.for_client(code)) for code in ("en", *LOCALES))
    lines = [
        {
            "name": name,
            "description": summary[:MAX_DESCRIPTION_CHARS],
            "description_localizations": {
                code: other[name][:MAX_DESCRIPTION_CHARS]
                for code, other in zip(LOCALES, others, strict=True)
            },
            "options": [_ARGUMENT],
            "contexts": [1],
        }
        for name, summary in english.items()
    ]
    await api.call("PUT", "/applications/{id}/commands", lines, id=api.application)


def as_typed(command: Json) -> str:
    words = [f"/{command['name']}", *(option["value"] for option in command.get("options", []))]
    return " ".join(words)
