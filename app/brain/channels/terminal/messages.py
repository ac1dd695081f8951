"""Captures a message that was typed in a shell, with any files."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from brain.capture.message import TEXT_MAX_CHARS, Message
from brain.channels.capabilities import ChannelName
from brain.channels.terminal.files import take_in
from brain.errors import BrainError, Translatable
from brain.home import Home
from brain.locales.detection import guess_language
from brain.store.entries import Entries, Entry
from brain.store.origin import ANY_TERMINAL, Address
from brain.text import encodable, quoted
from brain.vault.markdown.active import inert


def new_address() -> Address:
    return Address(ChannelName.TERMINAL, secrets.randbits(31) + 1)


def capture(
    home: Home,
    text: str,
    origin: Address = ANY_TERMINAL,
    outside_text: str = "",
    paths: Sequence[Path] = (),
) -> Entry:
    """Store the text and write it to the daily note; return its entry.

    `outside_text` follows it as a quotation. Callers that wait for no reply, such as `brain add`,
    all use the default address, so that their messages can be filed in one turn. The files at
    `paths` are safe once this returns, and `files.fetch` brings them into the vault.
    """
    language = guess_language(text[:TEXT_MAX_CHARS])
    if outside_text.strip():
        text += f"\n\n{quoted(inert(outside_text[: TEXT_MAX_CHARS + 1]))}"
    text = encodable(text)
    if not text.strip() and not paths:
        raise BrainError(Translatable("There is no text to save."))
    if len(text) > TEXT_MAX_CHARS:
        raise BrainError(
            Translatable(
                "The text is over the limit of {count} characters.",
                count=format(TEXT_MAX_CHARS, ","),
            )
        )
    home.i18n.follow(language)
    attachments = take_in(home, paths)
    message = Message(
        origin=origin,
        id=0,
        sent_at=home.clock.now(),
        kind=attachments[0].kind if attachments else "text",
        text=text,
        attachments=tuple(attachments),
        has_outside_text=bool(outside_text.strip() or attachments),
    )
    key = f"terminal:{secrets.token_hex()}"
    entry = home.store.healing(lambda: home.intake.accept(key, message))
    assert entry is not None
    fault = home.store.healing(home.daily_writer.write)
    row = Entries(home.store).get(entry)
    if not row.written:
        raise BrainError(
            Translatable(
                "The text is safe, and will be added to the daily note later. {fault}", fault=fault
            )
        )
    return row
