"""One turn through the running session."""

import re
from collections.abc import Iterator
from contextlib import closing

from brain.agent.backlog import PAUSE
from brain.errors import BrainError
from brain.home import Home
from brain.store import bell, retry
from brain.terminal.messages import capture, collect, new_address


def ask(home: Home, text: str) -> Iterator[str]:
    """Yield what is said in reply. If this gives up, the text stays saved and is filed later."""
    origin, store = new_address(), home.store
    with closing(home.bell(origin.bell)) as replies:
        entry_id = capture(home, text, origin)["id"]
        while True:
            entry, pause = store.get("entries", entry_id), store.recall(PAUSE)
            yield from map(_printable, collect(home, origin))
            if entry["filed"]:
                return
            if not bell.ring(store.socket_dir / "session"):
                raise BrainError("Saved, but nothing is running to answer. Start `brain run`.")
            if pause and pause["failures"] >= 2:
                raise BrainError(f"Saved, but not answered yet: {pause['why']}")
            if entry["failures"] >= retry.REPORT_AT:
                raise BrainError("Saved, but the turn failed.")
            replies.block()


def _printable(text: str) -> str:
    """A note or a reply must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)
