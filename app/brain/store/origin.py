"""Where a message came from, and how far its words may be trusted."""

from contextvars import ContextVar
from enum import IntEnum
from typing import NamedTuple

from brain.channels.capabilities import CAPABILITIES, Capabilities, ChannelName


class Address(NamedTuple):
    """A chat on a channel. Only private chats are served, so a chat is also its user."""

    channel: ChannelName
    chat: int

    @property
    def capabilities(self) -> Capabilities:
        return CAPABILITIES[self.channel]

    @property
    def reader(self) -> str:
        """The name of the process that delivers to it.

        A persistent channel has one process for all its chats. A terminal is its own.
        """
        return self.channel if self.capabilities.is_persistent else f"{self.channel}-{self.chat}"


# No terminal in particular. The next one that is opened shows what was sent here.
ANY_TERMINAL = Address(ChannelName.TERMINAL, 0)


class Served(NamedTuple):
    """Which stored rows and facts are one person's. The admin's are all that are nobody else's."""

    key: str = ""  # It ends the names of their personal facts. The admin has none.
    numbers: tuple[int, ...] = ()  # Of their chats or, for the admin, of everybody else's.

    def has(self, chat: Address | None) -> bool:
        is_listed = chat and chat.channel is not ChannelName.TERMINAL and chat.chat in self.numbers
        return bool(is_listed) == bool(self.key)

    @property
    def rows(self) -> str:
        """The same as `has`, as a condition in SQL."""
        numbers = ", ".join(map(str, self.numbers))
        listed = f"ifnull(channel != '{ChannelName.TERMINAL}' AND chat IN ({numbers}), FALSE)"
        return listed if self.key else f"NOT {listed}" if numbers else "TRUE"


# Whom the running code works for. `Owners.serving` sets it.
SERVED = ContextVar("served", default=Served())  # noqa: B039 (it is a tuple)


class Trust(IntEnum):
    """Whose words these are. The values are ordered, so a mixture has the `min` of its parts."""

    OUTSIDE = 0
    OWNER = 1
