"""Who is let in, who gets the alerts, and the one-time link that pairs a bot with its owner."""

import hmac
import secrets

from pydantic import BaseModel

from brain.capabilities import ChannelName
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.store.origin import ANY_TERMINAL, Address

PAIRING_MINUTES = 30


class _Offer(BaseModel, defer_build=True):
    code: str
    until: float


_PAIRED = Fact[list[Address]]("paired users", [])
_OFFER = Fact[_Offer | None]("pairing code", None)


class Owners:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store

    @property
    def allowed(self) -> list[Address]:
        """The chats that are let in. A terminal needs no leave, since it runs as our own user."""
        listed = [Address(ChannelName.TELEGRAM, user) for user in self._settings.allowed_user_ids]
        return listed or _PAIRED.get(self._store)

    @property
    def admin(self) -> Address:
        settings = self._settings
        # A server always has a bot, but keeps its token from the units that do not call Telegram.
        if not (settings.telegram_bot_token or settings.is_server):
            return ANY_TERMINAL
        if settings.admin:
            return Address(ChannelName.TELEGRAM, settings.admin)
        return next(iter(self.allowed), ANY_TERMINAL)

    def recipient(self, asked_by: Address | None) -> Address:
        """Return who gets a job's result: whoever asked if they are still let in, or the admin."""
        return asked_by if asked_by and asked_by in self.allowed else self.admin

    def new_pairing_code(self) -> str:
        """Return a code that makes its first user the owner. It replaces any earlier one."""
        until = self._store.clock.now() + PAIRING_MINUTES * 60
        offer = _Offer(code=secrets.token_urlsafe(24), until=until)
        _OFFER.set(self._store, offer)
        return offer.code

    def pair(self, user: Address, code: str) -> bool:
        """Let `user` in if nobody is yet and `code` is the current one; return whether they are."""
        offer = _OFFER.get(self._store)
        if self.allowed or not offer or self._store.clock.now() > offer.until:
            return False
        if not hmac.compare_digest(code.encode(errors="replace"), offer.code.encode()):
            return False
        _OFFER.clear(self._store)
        _PAIRED.set(self._store, [user])
        return True
