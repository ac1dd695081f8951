"""Where a message came from, and how far its words may be trusted."""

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


class Trust(IntEnum):
    """Whose words these are. The values are ordered, so a mixture has the `min` of its parts."""

    OUTSIDE = 0
    OWNER = 1
