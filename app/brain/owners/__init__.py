"""Who is let in, whose each chat is, and the one-time codes that let a further chat in.

An account is a chat on a channel that has users of its own. The first account in each channel's
list is the admin's. Any other is a person of its own, until it is joined to one.
"""

import hashlib
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum, auto

from pydantic import BaseModel

from brain.channels.capabilities import ChannelName
from brain.errors import BrainError, Translatable
from brain.owners.people import (
    EVERYONE,
    HOUSEHOLD,
    Household,
    Person,
    household_for,
    mentions,
    serves_admin,
    serves_guest,
)
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.store.origin import ANY_TERMINAL, SERVED, Address, Served

__all__ = [
    "EVERYONE",
    "HOUSEHOLD",
    "Household",
    "Owners",
    "Person",
    "household_for",
    "mentions",
    "serves_admin",
    "serves_guest",
]

PAIRING_MINUTES, INVITATION_HOURS = 30, 24
NAME_MAX_CHARS = 24


class _Access(StrEnum):
    LISTED = auto()  # The settings decide.
    INVITED = auto()
    REMOVED = auto()


class _Account(BaseModel, frozen=True, defer_build=True):
    address: Address
    access: _Access = _Access.LISTED
    same_as: Address | None = None  # The account that it was joined to.
    names: tuple[str, ...] = ()
    is_main: bool = False


class _Offer(BaseModel, frozen=True, defer_build=True):
    """What a code stands for. With neither a name nor an account, it pairs a new bot."""

    until: float
    name: str | None = None  # Of the person who is invited; empty, for their own choice.
    same_as: Address | None = None


_PAIRED = Fact[list[Address]]("paired users", [])
_ACCOUNTS = Fact[list[_Account]]("accounts", [])
_OFFERS = Fact[dict[str, _Offer]]("codes", {})  # By the code's digest.


class Owners:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store

    @property
    def people(self) -> list[Person]:
        """Those who are let in, the admin first. There is always one."""
        return [person for person in self._everyone() if person.is_let_in]

    @property
    def is_shared(self) -> bool:
        return len(self.people) > 1

    @property
    def allowed(self) -> list[Address]:
        """The accounts that are let in. A terminal needs no leave: it runs as our own user."""
        return [chat for person in self.people for chat in person.chats if chat != ANY_TERMINAL]

    @property
    def admin(self) -> Address:
        """The chat that gets the alerts."""
        settings, chat = self._settings, self.people[0].main_chat
        if ChannelName.TELEGRAM not in settings.bots:
            return chat if chat.channel in settings.bots else ANY_TERMINAL
        if settings.admin_user_id not in (None, *(each.chat for each in self.people[0].chats)):
            return Address(ChannelName.TELEGRAM, settings.admin_user_id or 0)
        return chat

    def whose(self, chat: Address | None) -> Person:
        """Return whose a chat is, or was. A terminal, and what is nobody's, is the admin's."""
        everyone = self._everyone()
        return next((each for each in everyone if chat and each.has(chat)), everyone[0])

    @contextmanager
    def serving(self, chat: Address | None) -> Iterator[None]:
        """Work for this chat's person: in their language, conversation, undo history and Today."""
        everyone, me = self._everyone(), self.whose(chat)
        listed = everyone[1:] if me.is_admin else [me]
        numbers = tuple(each.chat for person in listed for each in person.chats)
        others = tuple(person for person in everyone if person.is_let_in and person != me)
        served = SERVED.set(Served("" if me.is_admin else f"@{me.id}", numbers))
        household = HOUSEHOLD.set(Household(me, others) if others else None)
        try:
            yield
        finally:
            SERVED.reset(served)
            HOUSEHOLD.reset(household)

    def is_let_in(self, chat: Address) -> bool:
        if not chat.capabilities.is_persistent or not chat.chat:
            return True
        return any(person.has(chat) for person in self.people)

    def named(self, name: str) -> Person | None:
        return next((person for person in self.people if person.is_called(name)), None)

    def recipient(self, asked_by: Address | None) -> Address:
        """Return where a job's result goes: to whoever asked, if still let in, or to the admin."""
        if asked_by and asked_by.capabilities.is_persistent:
            for person in self.people:
                if person.has(asked_by):
                    return person.main_chat
        return self.admin

    def admit(self, chat: Address, text: str = "", profile_name: str = "") -> bool:
        """Return whether an account is let in. A channel asks this of all that it receives.

        `/start CODE` may let it in, or join it to a person. Its profile gives a name to one who
        has none.
        """
        command, _, code = text.strip().partition(" ")
        if command == "/start" and code:
            self._redeem(chat, code.strip())
        if chat not in self.allowed:
            return False
        person, words = self.whose(chat), re.findall(r"[^\W\d_][\w-]*", profile_name)
        if words and not any(self._account(each).names for each in person.chats):
            name = words[0][: NAME_MAX_CHARS - 2]
            free = (f"{name}{number or ''}" for number in (0, *range(2, 100)))
            self.rename(person, next(each for each in free if not self._is_taken(each, person)))
        return True

    def new_pairing_code(self) -> str:
        """Return a code that makes its first user the admin. It replaces any earlier one."""
        return self._offer(PAIRING_MINUTES * 60)

    def invite(self, name: str = "") -> str:
        """Return a code that lets its first user in, as a new person."""
        if name:
            self._check(name, None)
        return self._offer(INVITATION_HOURS * 3600, name=name)

    def new_link_code(self, person: Person) -> str:
        """Return a code that joins its first user's account, on another channel, to this person."""
        return self._offer(PAIRING_MINUTES * 60, same_as=person.chats[0])

    def rename(self, person: Person, name: str) -> None:
        self._check(name, person)
        earlier = self._account(person.chats[0]).names
        self._change(person.chats[0], names=tuple(dict.fromkeys([name, *earlier])))

    def choose_main_chat(self, chat: Address) -> None:
        """Have the person with this account get their reminders and briefs there."""
        with self._store.transaction():
            for each in self.whose(chat).chats:
                self._change(each, is_main=each == chat)

    def remove(self, person: Person) -> None:
        """Shut a person out until they are invited again, even if the settings list them."""
        with self._store.transaction():
            for chat in person.chats:
                self._change(chat, access=_Access.REMOVED)

    def _lists(self) -> list[list[Address]]:
        """Return the accounts that each channel's settings let in, the admin's first."""
        listed = self._settings.listed_users.items()
        lists = [[Address(channel, user) for user in users] for channel, users in listed]
        for paired in _PAIRED.get(self._store):
            if not any(each and each[0].channel is paired.channel for each in lists):
                lists.insert(0, [paired])
        return [each for each in lists if each]

    def _everyone(self) -> list[Person]:
        """Return the admin, and then all others who are or were let in."""
        lists = self._lists()
        listed, firsts = [chat for each in lists for chat in each], [each[0] for each in lists]
        accounts = {chat: _Account(address=chat) for chat in listed or [ANY_TERMINAL]}
        admin = next(iter(accounts))
        accounts |= {each.address: each for each in _ACCOUNTS.get(self._store)}

        def is_let_in(account: _Account) -> bool:
            if account.access is _Access.LISTED:
                return account.address in (admin, *listed)
            return account.access is _Access.INVITED or account.address == admin

        groups: dict[Address, list[_Account]] = {}
        for chat, account in accounts.items():
            first = admin if chat == admin else account.same_as or chat
            first = admin if first in (*firsts, ANY_TERMINAL) else first
            group = groups.setdefault(first, [accounts.get(first) or _Account(address=first)])
            if chat != first and chat != ANY_TERMINAL and is_let_in(account):
                group.append(account)
        return [
            Person(
                chats=tuple(each.address for each in group),
                main_chat=self._main_chat(group),
                names=next((each.names for each in group if each.names), (f"user{first.chat}",)),
                is_admin=first == admin,
                is_let_in=is_let_in(group[0]),
                is_guest=first != admin and not any(each.address in listed for each in group),
            )
            for first, group in groups.items()
        ]

    def _main_chat(self, accounts: list[_Account]) -> Address:
        """Return the chat that a person chose, or their first, unless only another's bot runs."""
        bots = self._settings.bots
        return min(accounts, key=lambda a: (a.address.channel not in bots, not a.is_main)).address

    def _account(self, chat: Address) -> _Account:
        stored = (each for each in _ACCOUNTS.get(self._store) if each.address == chat)
        return next(stored, None) or _Account(address=chat)

    def _change(self, chat: Address, **fields: object) -> None:
        with self._store.transaction():
            accounts = {each.address: each for each in _ACCOUNTS.get(self._store)}
            accounts[chat] = self._account(chat).model_copy(update=fields)
            _ACCOUNTS.set(self._store, list(accounts.values()))

    def _is_taken(self, name: str, by_other_than: Person | None) -> bool:
        holder = self.named(name)
        return name.casefold() == EVERYONE or holder not in (None, by_other_than)

    def _check(self, name: str, person: Person | None) -> None:
        # It goes into headings, prompts and tasks, where it must be nothing but a name.
        if not re.fullmatch(r"[^\W\d_][\w-]*", name) or len(name) > NAME_MAX_CHARS:
            raise BrainError(
                Translatable("A name is one word of at most {limit} letters.", limit=NAME_MAX_CHARS)
            )
        if self._is_taken(name, person):
            raise BrainError(Translatable("The name {name} is taken.", name=name))

    def _offer(
        self, seconds: float, name: str | None = None, same_as: Address | None = None
    ) -> str:
        """Return a new code. It replaces an earlier one for the same thing."""
        code, now = secrets.token_urlsafe(24), self._store.clock.now()
        with self._store.transaction():
            offers = {
                digest: offer
                for digest, offer in _OFFERS.get(self._store).items()
                if offer.until > now and (offer.name, offer.same_as) != (name, same_as)
            }
            offers[_digest(code)] = _Offer(until=now + seconds, name=name, same_as=same_as)
            _OFFERS.set(self._store, offers)
        return code

    def _redeem(self, chat: Address, code: str) -> None:
        """Use a code up, if it holds and is of use to this account."""
        with self._store.transaction():
            offers = _OFFERS.get(self._store)
            offer = offers.pop(_digest(code), None)
            if offer and self._store.clock.now() <= offer.until and self._accept(chat, offer):
                _OFFERS.set(self._store, offers)

    def _accept(self, chat: Address, offer: _Offer) -> bool:
        is_in = chat in self.allowed
        if offer.same_as:
            person = self.whose(offer.same_as)
            has_channel = any(each.channel is chat.channel for each in person.chats)
            if has_channel or not person.is_let_in or chat == self.people[0].chats[0]:
                return False
            access = self._account(chat).access if is_in else _Access.INVITED
            self._change(chat, same_as=offer.same_as, access=access, is_main=False)
        elif offer.name is not None:
            if is_in:
                return False
            wanted = dict.fromkeys([offer.name, *self._account(chat).names])
            names = tuple(name for name in wanted if name and not self.named(name))
            self._change(chat, access=_Access.INVITED, same_as=None, names=names)
        elif self.allowed:
            return False
        else:
            _PAIRED.set(self._store, [chat])
        return True


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()
