"""A one-time link that makes its first user the owner, for a bot that has none yet."""

import hmac
import secrets
import time

from brain.home import PAIRED, Home

VALID_MINUTES = 30
_CODE = "pairing code"


def link(home: Home, bot_name: str) -> str:
    """A new link, which replaces any earlier one."""
    code = secrets.token_urlsafe(24)
    home.store.remember(_CODE, {"code": code, "until": time.time() + VALID_MINUTES * 60})
    return f"https://t.me/{bot_name}?start={code}"


def pair(home: Home, user: int, text: str) -> bool:
    """Admit `user` if `text` is what Telegram sends when the link is opened."""
    offer = home.store.recall(_CODE)
    if home.owners or not offer or time.time() > offer["until"]:
        return False
    if not hmac.compare_digest(text.encode(errors="replace"), f"/start {offer['code']}".encode()):
        return False
    home.store.remember(_CODE, None)
    home.store.remember(PAIRED, [user])
    return True
