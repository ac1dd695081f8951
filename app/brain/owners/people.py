"""A person, and the household as seen by whoever is being served."""

import re
from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass

from brain.errors import BrainError
from brain.store.origin import SERVED, Address

# In place of a name: the whole household.
EVERYONE = "all"


@dataclass(frozen=True)
class Person:
    chats: tuple[Address, ...]  # Their accounts. With no bot, the admin has only `ANY_TERMINAL`.
    main_chat: Address  # Where they get reminders and briefs.
    names: tuple[str, ...]  # The present one first. Older notes may have the others.
    is_admin: bool
    is_let_in: bool
    is_guest: bool = False  # Invited and not in the settings: has the notes, not the machine.

    @property
    def id(self) -> int:
        """The number of their first account, and of their chat on a channel without accounts."""
        return self.chats[0].chat

    @property
    def name(self) -> str:
        return self.names[0]

    def has(self, chat: Address) -> bool:
        if chat.capabilities.has_accounts:
            return chat in self.chats
        return chat.capabilities.is_persistent and any(chat.chat == c.chat for c in self.chats)

    def is_called(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.names)


@dataclass(frozen=True)
class Household:
    """Several people, as one of them sees it."""

    me: Person
    others: tuple[Person, ...]

    @property
    def people(self) -> tuple[Person, ...]:
        return (self.me, *self.others)

    def meant_by(self, names: Iterable[str]) -> list[Person]:
        """Return those who have any of these names. `EVERYONE` means them all."""
        names = [name.casefold() for name in names]
        return [p for p in self.people if EVERYONE in names or any(map(p.is_called, names))]

    def spelling(self, name: str) -> str:
        """Return a person's present name, or `EVERYONE`."""
        if not (found := self.meant_by([name.strip().lstrip("@")])):
            known = ", ".join(each.name for each in self.people)
            raise BrainError(f"Nobody here is called {name}. There are {known}, or say {EVERYONE}.")
        return found[0].name if len(found) == 1 else EVERYONE


# That of whoever is being served. With one person there is none.
HOUSEHOLD = ContextVar[Household | None]("household", default=None)


def household_for(name: str) -> Household | None:
    """Return the household, which there has to be if somebody in it is named."""
    if (household := HOUSEHOLD.get()) is None and name:
        raise BrainError("Nobody else uses this brain, so name no person.")
    return household


def serves_admin() -> bool:
    return not SERVED.get().key


def serves_guest() -> bool:
    return bool((household := HOUSEHOLD.get()) and household.me.is_guest)


def mentions(text: str) -> list[str]:
    """Return the names in a text such as `Call the bank @Maria`."""
    return re.findall(r"(?<![\w@/])@([\w-]+)", text)
