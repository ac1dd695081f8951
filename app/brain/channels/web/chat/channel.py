"""The web app as a `Channel`. The chat shows the outbox itself, so to send is to wake the pages."""

import asyncio

from brain.channels.capabilities import ChannelName
from brain.readers.faults import FileFault, PermanentFailure
from brain.store import Store
from brain.store.outbox import Outbox, Outgoing
from brain.store.requests import Request


class WebChannel:
    """A message's id is the number of its row."""

    name = ChannelName.WEB

    def __init__(self, store: Store) -> None:
        self._outbox = Outbox(store)
        self.is_closed = False
        # It is set at the next change, and then replaced.
        self.news = asyncio.Event()
        self._toasts: dict[str, asyncio.Future[str]] = {}

    def serves(self, chat: int) -> bool:
        return True

    def count_parts(self, message: Outgoing) -> int:
        return 1

    async def send(self, message: Outgoing, part: int) -> int:
        if message.replaces:
            self._outbox.rewrite(message.replaces, like=message)
        self.announce()
        return message.replaces or message.id

    async def remove_buttons(self, chat: int, message_id: int) -> None:
        self._outbox.remove_buttons(message_id)
        self.announce()

    async def acknowledge(self, press: Request, toast: str) -> None:
        if (waiting := self._toasts.get(press.key)) and not waiting.done():
            waiting.set_result(toast)

    async def download(self, source: str) -> bytes:
        """Refuse, since an upload is in the spool before its message is stored."""
        raise PermanentFailure(FileFault.UNREADABLE)

    async def show_progress(self) -> None:
        self.announce()

    async def toast_of(self, key: str, seconds: float) -> str:
        """Wait for a press that has just been queued; return its toast, if it comes in time."""
        try:
            self._toasts[key] = asyncio.Future()
            return await asyncio.wait_for(self._toasts[key], seconds)
        except TimeoutError:
            return ""
        finally:
            self._toasts.pop(key, None)

    def announce(self) -> None:
        self.news.set()
        self.news = asyncio.Event()

    def close(self) -> None:
        """End every page's stream, so that the unit can stop at once."""
        self.is_closed = True
        self.announce()
