"""The channels by name, and what each can carry and show.

Every process may ask this table. The code that talks to a channel is in `channels/`, and only
the process that serves the channel loads it.
"""

from dataclasses import dataclass
from enum import StrEnum


class ChannelName(StrEnum):
    TELEGRAM = "telegram"
    DISCORD = "discord"
    TERMINAL = "terminal"
    WEB = "web"


@dataclass(frozen=True)
class Capabilities:
    title: str
    # A chat is one person's for good, and can be written to while they are away.
    is_persistent: bool
    # Its unit runs only while somebody looks, so a message may wait for any time.
    is_on_demand: bool = False
    # It shows each tool call and the whole reply as it grows, and has keys and commands of its own.
    is_interactive: bool = False
    # Its users have numbers of their own. Any other persistent chat has the `id` of its `Person`.
    has_accounts: bool = False
    # The unit that runs its bot, if it is a chat app.
    bot_unit: str | None = None
    max_upload_mb: int | None = None
    max_download_mb: int | None = None
    # The shortest and the longest piece into which its client cuts a long paste.
    paste_pieces: tuple[int, int] | None = None
    # A wider table, in characters, is shown row by row.
    max_table_width: int | None = None
    # Its flood rule for one chat: after a burst, one message in so many seconds.
    burst: int = 1
    seconds_per_message: float = 0

    def takes_file(self, size: int) -> bool:
        """Whether it carries a file of so many bytes. A chat app takes no empty one either."""
        return not self.max_upload_mb or 0 < size <= self.max_upload_mb << 20


CAPABILITIES = {
    ChannelName.TELEGRAM: Capabilities(
        "Telegram",
        is_persistent=True,
        has_accounts=True,
        bot_unit="bot",
        max_upload_mb=50,
        max_download_mb=20,
        paste_pieces=(2000, 4096),
        max_table_width=34,
        burst=3,
        seconds_per_message=1,
    ),
    ChannelName.DISCORD: Capabilities(
        "Discord",
        is_persistent=True,
        has_accounts=True,
        bot_unit="discord",
        max_upload_mb=10,
        max_table_width=34,
        burst=3,
        seconds_per_message=1,
    ),
    ChannelName.TERMINAL: Capabilities("The terminal", is_persistent=False, is_interactive=True),
    ChannelName.WEB: Capabilities("The web app", is_persistent=True, is_on_demand=True),
}
BOT_UNITS = {name: each.bot_unit for name, each in CAPABILITIES.items() if each.bot_unit}
# Those that deliver at any time.
PERSISTENT = [name for name, c in CAPABILITIES.items() if c.is_persistent and not c.is_on_demand]
