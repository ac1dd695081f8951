"""Messages from a shell."""

import secrets
import time
from sqlite3 import Row

from brain.capture import intake
from brain.capture.daily_writer import write_entries
from brain.capture.message import Message
from brain.errors import BrainError
from brain.home import Home
from brain.locales.detection import guess_language
from brain.store.origin import Address, Channel
from brain.text import inert, quoted

# Those who wait for no reply share an address, so that their messages can share a turn.
NOBODY = Address(Channel.TERMINAL, 0)
TEXT_MAX_CHARS = 1_000_000


def new_address() -> Address:
    return Address(Channel.TERMINAL, secrets.randbits(31) + 1)


def capture(home: Home, text: str, origin: Address = NOBODY, borrowed: str = "") -> Row:
    """Store the text and write it to the daily note; return its entry.

    `borrowed` words, which may be anybody's, follow it as a quotation.
    """
    language = guess_language(text[:TEXT_MAX_CHARS])
    if borrowed.strip():
        text += f"\n\n{quoted(inert(borrowed[: TEXT_MAX_CHARS + 1]))}"
    text = text.encode(errors="replace").decode()
    if not text.strip():
        raise BrainError("There is no text to save.")
    if len(text) > TEXT_MAX_CHARS:
        raise BrainError(f"The text is over the limit of {TEXT_MAX_CHARS:,} characters.")
    home.i18n.follow(language)
    message = Message(
        origin=origin,
        id=0,
        sent_at=time.time(),
        kind="text",
        text=text,
        borrowed=bool(borrowed.strip()),
    )
    entry = intake.accept(home, f"terminal:{secrets.token_hex()}", message)
    assert entry is not None
    fault = write_entries(home)
    row = home.store.get("entries", entry)
    if not row["written"]:
        raise BrainError(f"The text is safe, and will be added to the daily note later. {fault}")
    return row
