"""Where a message came from, and how far its words may be trusted."""

from enum import IntEnum, StrEnum
from sqlite3 import Row
from typing import NamedTuple


class Channel(StrEnum):
    TELEGRAM = "telegram"
    TERMINAL = "terminal"


class Address(NamedTuple):
    """A reply goes back here. Only private chats are served, so a chat is also its user."""

    channel: Channel
    chat: int

    @classmethod
    def of(cls, row: Row) -> "Address":
        return cls.parse(row["channel"], row["chat"])

    @classmethod
    def parse(cls, channel: str, chat: int) -> "Address":
        return cls(Channel(channel), chat)

    @property
    def bell(self) -> str:
        return "outbox" if self.channel is Channel.TELEGRAM else f"terminal-{self.chat}"


class Trust(IntEnum):
    """Ordered, so that a mixture has the `min` of its parts."""

    OUTSIDE = 0
    OWNER = 1
