"""Messages from a shell, and the replies to them."""

import secrets
import time
from collections.abc import Iterator
from sqlite3 import Row

from brain.capture import intake
from brain.capture.message import Message
from brain.capture.scribe import write_entries
from brain.errors import BrainError
from brain.home import Home
from brain.locales.detection import guess_language
from brain.store.origin import Address, Channel

# Those who wait for no reply share an address, so that their messages can share a turn.
NOBODY = Address(Channel.TERMINAL, 0)
LONGEST_TEXT = 1_000_000


def new_address() -> Address:
    return Address(Channel.TERMINAL, secrets.randbits(31) + 1)


def capture(home: Home, text: str, origin: Address = NOBODY) -> Row:
    """Store the text and write it to the daily note; return its entry."""
    text = text.encode(errors="replace").decode()
    if not text.strip():
        raise BrainError("There is no text to save.")
    if len(text) > LONGEST_TEXT:
        raise BrainError(f"The text is over the limit of {LONGEST_TEXT:,} characters.")
    home.words.follow(guess_language(text))
    message = Message(origin=origin, id=0, sent_at=time.time(), kind="text", text=text)
    entry = intake.accept(home, f"terminal:{secrets.token_hex()}", message)
    assert entry is not None
    fault = write_entries(home)
    row = home.store.get("entries", entry)
    if not row["written"]:
        raise BrainError(f"The text is safe, and will be added to the daily note later. {fault}")
    return row


def collect(home: Home, origin: Address) -> Iterator[str]:
    """What has been said to this address since the last look."""
    for row in home.store.rows(
        "SELECT * FROM outbox WHERE channel = ? AND chat = ? AND sent_at IS NULL ORDER BY id",
        *origin,
    ):
        yield row["text"]
        home.store.update("outbox", row["id"], sent_at=time.time())
