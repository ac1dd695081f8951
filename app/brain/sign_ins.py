"""Issues and checks the web app's one-time links, browser sign-ins and capture tokens.

Each is a random secret, of which only a digest is kept. Each belongs to whoever asked for it.
"""

import secrets
from enum import StrEnum, auto

from pydantic import BaseModel

from brain.channels.capabilities import ChannelName
from brain.owners import Owners
from brain.owners.codes import digest
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.store.origin import Address
from brain.text import one_line

LINK_MINUTES, UNUSED_DAYS = 10, 90
NAME_MAX_CHARS = 60
# Where `brain run` last listened.
PORT = Fact[int]("web:port", 8420)


class Kind(StrEnum):
    LINK = auto()
    BROWSER = auto()
    TOKEN = auto()  # It can only capture.


_LIFE_SECONDS = {Kind.LINK: LINK_MINUTES * 60, Kind.BROWSER: UNUSED_DAYS * 86400}


class SignIn(BaseModel, frozen=True, defer_build=True):
    digest: str
    kind: Kind
    address: Address  # Its owner's web chat.
    name: str
    host: str  # A browser's cookie holds only for its origin and, on loopback, its user.
    used_at: float  # To the hour.

    @property
    def id(self) -> str:
        return self.digest[:8]


_SIGN_IN = Fact[SignIn | None]("web:sign-in:{}", None)


class SignIns:
    def __init__(self, settings: Settings, store: Store, owners: Owners) -> None:
        self._settings, self._store, self._owners = settings, store, owners

    @property
    def port(self) -> int:
        return self._settings.web_port or PORT.get(self._store)

    @property
    def local_url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def url(self) -> str:
        return self._settings.web_url or self.local_url

    def link(self, asked_in: Address, url: str | None = None) -> str:
        """Return a one-time link for the user of that chat."""
        return f"{url or self.url}/sign-in/{self.issue(Kind.LINK, asked_in)}"

    def issue(self, kind: Kind, asked_in: Address, name: str = "", host: str = "") -> str:
        """Return a new secret for the user of that chat."""
        secret, store = secrets.token_hex(20), self._store
        sign_in = SignIn(
            digest=digest(secret),
            kind=kind,
            address=Address(ChannelName.WEB, self._owners.whose(asked_in).id),
            name=one_line(name)[:NAME_MAX_CHARS],
            host=host,
            used_at=store.clock.now(),
        )
        with store.transaction():
            for old in _SIGN_IN.members(store).values():
                if old and not self._holds(old):
                    self._forget(old)
            _SIGN_IN.of(sign_in.digest).set(store, sign_in)
        return secret

    def check(self, kind: Kind, secret: str, host: str = "") -> SignIn | None:
        """Return what this secret stands for, if it still holds. A link is used up."""
        store, fact = self._store, _SIGN_IN.of(digest(secret))
        found = fact.get(store)
        if not (found and (found.kind, found.host) == (kind, host) and self._holds(found)):
            return None
        if kind is Kind.LINK or store.clock.now() - found.used_at > 3600:
            with store.transaction():
                if not fact.get(store):
                    return None
                used = found.model_copy(update={"used_at": store.clock.now()})
                fact.set(store, None if kind is Kind.LINK else used)
        return found

    def stands(self, sign_in: SignIn) -> bool:
        """Whether one that was checked earlier still holds."""
        stored = _SIGN_IN.of(sign_in.digest).get(self._store)
        return stored is not None and self._holds(stored)

    def visible_to(self, chat: Address) -> list[SignIn]:
        """Return those of this chat's user, the last used first. The admin sees everybody's."""
        person = self._owners.whose(chat)
        found = [
            each
            for each in _SIGN_IN.members(self._store).values()
            if each and self._holds(each)
            if person.is_admin or self._owners.whose(each.address) == person
        ]
        return sorted(found, key=lambda each: -each.used_at)

    def title(self, sign_in: SignIn) -> str:
        """Return its name and, where several people are let in, whose it is."""
        whose = self._owners.whose(sign_in.address).name if self._owners.is_shared else ""
        return " · ".join(filter(None, [sign_in.name or sign_in.kind, whose]))

    def revoke(self, which: str, asked_in: Address) -> int:
        """End the one with this id, or "all" that this chat's user sees; return how many."""
        found = [each for each in self.visible_to(asked_in) if which in (each.id, "all")]
        for each in found:
            self._forget(each)
        return len(found)

    def _forget(self, sign_in: SignIn) -> None:
        _SIGN_IN.of(sign_in.digest).clear(self._store)

    def _holds(self, sign_in: SignIn) -> bool:
        life = _LIFE_SECONDS.get(sign_in.kind)
        is_old = life and abs(self._store.clock.now() - sign_in.used_at) > life
        return not is_old and self._owners.is_let_in(sign_in.address)
