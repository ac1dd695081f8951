"""How an entry reads, given its messages and what has been fetched for them so far."""

from collections.abc import Sequence
from sqlite3 import Row

from brain.capture.message import Message


def compose(messages: Sequence[Message], files: Sequence[Row]) -> tuple[str, str]:
    """The entry's kind and its Markdown."""
    first = messages[0]
    kind = "forward" if first.kind == "text" and first.forwarded_from else first.kind
    return kind, "\n\n".join(_part(message, files) for message in messages)


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def _part(message: Message, files: Sequence[Row]) -> str:
    pieces = []
    for file in files:
        if file["message_id"] == message.id:
            pieces += [f"![[{file['path']}]]", file["transcript"]]
    text = "\n\n".join(filter(None, [*pieces, message.text]))
    if message.forwarded_from:
        return f"Forwarded from {' '.join(message.forwarded_from.split())}:\n{quoted(text)}"
    return text
