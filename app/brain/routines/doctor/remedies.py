"""Words a remedy so that it works where it is shown."""

import re
import shlex
import sys
from pathlib import Path

from brain.settings import Settings

_SERVER_SECRETS = re.compile(r"\b(TELEGRAM_BOT_TOKEN|DEEPGRAM_API_KEY|MODEL_KEY|CALENDAR_URLS)\b")


def for_this_install(text: str, settings: Settings) -> str:
    """A server has the inventory's names and needs sudo. Elsewhere, `brain` may be off the PATH."""
    if settings.is_server:
        text = _SERVER_SECRETS.sub(lambda name: f"brain_{name[0].lower()} (`make secrets`)", text)
        return text.replace("`chmod ", "`sudo chmod ")
    program = Path(sys.executable).with_name("brain")
    return text.replace("`brain ", f"`{shlex.quote(str(program))} ") if program.exists() else text
