"""Stores the accounts, and groups them into people.

An account is a chat on a channel that has users of its own. The first account in each channel's
list is the admin's. Any other is a person of its own, until it is joined to one.
"""

from enum import StrEnum, auto

from pydantic import BaseModel

from brain.owners.people import (
    Person,
)
from brain.settings import Settings
from brain.store import Store
from brain.store.facts import Fact
from brain.store.origin import ANY_TERMINAL, Address


class Access(StrEnum):
    LISTED = auto()  # The settings decide.
    INVITED = auto()
    REMOVED = auto()


class Account(BaseModel, frozen=True, defer_build=True):
    address: Address
    access: Access = Access.LISTED
    same_as: Address | None = None  # The account that it was joined to.
    names: tuple[str, ...] = ()
    is_main: bool = False


_PAIRED = Fact[list[Address]]("paired users", [])
_ACCOUNTS = Fact[list[Account]]("accounts", [])


class Accounts:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store

    def everyone(self) -> list[Person]:
        """Return the admin, and then all others who are or were let in."""
        lists = self._lists()
        listed, firsts = [chat for each in lists for chat in each], [each[0] for each in lists]
        accounts = {chat: Account(address=chat) for chat in listed or [ANY_TERMINAL]}
        admin = next(iter(accounts))
        accounts |= {each.address: each for each in _ACCOUNTS.get(self._store)}

        def is_let_in(account: Account) -> bool:
            if account.access is Access.LISTED:
                return account.address in (admin, *listed)
            return account.access is Access.INVITED or account.address == admin

        groups: dict[Address, list[Account]] = {}
        for chat, account in accounts.items():
            first = admin if chat == admin else account.same_as or chat
            first = admin if first in (*firsts, ANY_TERMINAL) else first
            group = groups.setdefault(first, [accounts.get(first) or Account(address=first)])
            if chat != first and chat != ANY_TERMINAL and is_let_in(account):
                group.append(account)
        return [
            Person(
                chats=tuple(each.address for each in group),
                main_chat=self._main_chat(group),
                names=next((each.names for each in group if each.names), (_unnamed(first),)),
                is_admin=first == admin,
                is_let_in=is_let_in(group[0]),
                is_guest=first != admin and not any(each.address in listed for each in group),
            )
            for first, group in groups.items()
        ]

    def get(self, chat: Address) -> Account:
        stored = (each for each in _ACCOUNTS.get(self._store) if each.address == chat)
        return next(stored, None) or Account(address=chat)

    def change(self, chat: Address, **fields: object) -> None:
        with self._store.transaction():
            accounts = {each.address: each for each in _ACCOUNTS.get(self._store)}
            accounts[chat] = self.get(chat).model_copy(update=fields)
            _ACCOUNTS.set(self._store, list(accounts.values()))

    def pair(self, chat: Address) -> None:
        """Make this account the admin's, where the settings list nobody."""
        _PAIRED.set(self._store, [chat])

    def _lists(self) -> list[list[Address]]:
        """Return the accounts that each channel's settings let in, the admin's first."""
        listed = self._settings.listed_users.items()
        lists = [[Address(channel, user) for user in users] for channel, users in listed]
        for paired in _PAIRED.get(self._store):
            if not any(each and each[0].channel is paired.channel for each in lists):
                lists.insert(0, [paired])
        return [each for each in lists if each]

    def _main_chat(self, accounts: list[Account]) -> Address:
        """Return the chat that a person chose, or their first, unless only another's bot runs."""
        bots = self._settings.bots
        return min(accounts, key=lambda a: (a.address.channel not in bots, not a.is_main)).address


def _unnamed(chat: Address) -> str:
    return "Owner" if chat == ANY_TERMINAL else f"user{chat.chat}"
