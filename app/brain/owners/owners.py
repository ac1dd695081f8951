"""Says who is let in and whose each chat is, and lets people in, renames and removes them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from brain.channels.capabilities import ChannelName
from brain.errors import BrainError, Translatable
from brain.owners import codes
from brain.owners.accounts import Access, Accounts
from brain.owners.codes import INVITATION_HOURS, PAIRING_MINUTES
from brain.owners.people import (
    EVERYONE,
    HOUSEHOLD,
    Household,
    Person,
)
from brain.settings import Settings
from brain.store import Store
from brain.store.origin import ANY_TERMINAL, SERVED, Address, Served

NAME_MAX_CHARS = 24
_NAME = re.compile(r"[^\W\d_][\w-]*")


class Owners:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._accounts = Accounts(settings, store)

    @property
    def people(self) -> list[Person]:
        """Those who are let in, the admin first. There is always one."""
        return [person for person in self._accounts.everyone() if person.is_let_in]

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
        everyone = self._accounts.everyone()
        return next((each for each in everyone if chat and each.has(chat)), everyone[0])

    @contextmanager
    def serving(self, chat: Address | None) -> Iterator[None]:
        """Work for this chat's person: in their language, conversation, undo history and Today."""
        everyone, me = self._accounts.everyone(), self.whose(chat)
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
            codes.redeem(self._store, code.strip(), partial(self._accept, chat))
        if chat not in self.allowed:
            return False
        person, words = self.whose(chat), _NAME.findall(profile_name)
        if words and not any(self._accounts.get(each).names for each in person.chats):
            name = words[0][: NAME_MAX_CHARS - 2]
            free = (f"{name}{number or ''}" for number in (0, *range(2, 100)))
            self.rename(person, next(each for each in free if not self._is_taken(each, person)))
        return True

    def new_pairing_code(self) -> str:
        """Return a code that makes its first user the admin. It replaces any earlier one."""
        return codes.issue(self._store, PAIRING_MINUTES * 60)

    def invite(self, name: str = "") -> str:
        """Return a code that lets its first user in, as a new person."""
        if name:
            self._check(name, None)
        return codes.issue(self._store, INVITATION_HOURS * 3600, name=name)

    def new_link_code(self, person: Person) -> str:
        """Return a code that joins its first user's account, on another channel, to this person."""
        return codes.issue(self._store, PAIRING_MINUTES * 60, same_as=person.chats[0])

    def rename(self, person: Person, name: str) -> None:
        self._check(name, person)
        earlier = self._accounts.get(person.chats[0]).names
        self._accounts.change(person.chats[0], names=tuple(dict.fromkeys([name, *earlier])))

    def choose_main_chat(self, chat: Address) -> None:
        """Have the person with this account get their reminders and briefs there."""
        with self._store.transaction():
            for each in self.whose(chat).chats:
                self._accounts.change(each, is_main=each == chat)

    def remove(self, person: Person) -> None:
        """Shut a person out until they are invited again, even if the settings list them."""
        with self._store.transaction():
            for chat in person.chats:
                self._accounts.change(chat, access=Access.REMOVED)

    def _is_taken(self, name: str, by_other_than: Person | None) -> bool:
        holder = self.named(name)
        return name.casefold() == EVERYONE or holder not in (None, by_other_than)

    def _check(self, name: str, person: Person | None) -> None:
        # It goes into headings, prompts and tasks, where it must be nothing but a name.
        if not _NAME.fullmatch(name) or len(name) > NAME_MAX_CHARS:
            raise BrainError(
                Translatable("A name is one word of at most {limit} letters.", limit=NAME_MAX_CHARS)
            )
        if self._is_taken(name, person):
            raise BrainError(Translatable("The name {name} is taken.", name=name))

    def _accept(self, chat: Address, offer: codes.Offer) -> bool:
        is_in = chat in self.allowed
        if offer.same_as:
            person = self.whose(offer.same_as)
            has_channel = any(each.channel is chat.channel for each in person.chats)
            if has_channel or not person.is_let_in or chat == self.people[0].chats[0]:
                return False
            access = self._accounts.get(chat).access if is_in else Access.INVITED
            self._accounts.change(chat, same_as=offer.same_as, access=access, is_main=False)
        elif offer.name is not None:
            if is_in:
                return False
            wanted = dict.fromkeys([offer.name, *self._accounts.get(chat).names])
            names = tuple(name for name in wanted if name and not self.named(name))
            self._accounts.change(chat, access=Access.INVITED, same_as=None, names=names)
        elif self.allowed:
            return False
        else:
            self._accounts.pair(chat)
        return True
