"""Decides when several messages make one entry. Only albums are marked; timing tells the rest."""

from brain.capture.message import Message

PASTE_SECONDS = 2
ALBUM_SECONDS = 1.5
COMMENT_SECONDS = 1


def wait_for_more(message: Message) -> float:
    """Return how many seconds the agent should wait for further parts of this message."""
    if message.album:
        return ALBUM_SECONDS
    return PASTE_SECONDS if _may_be_cut(message) else 0


def continues_paste(last: Message, message: Message) -> bool:
    soon = 0 <= message.sent_at - last.sent_at <= PASTE_SECONDS
    return soon and _may_be_cut(last) and _typed(message)


def follows_comment(first: Message, last: Message, message: Message) -> bool:
    """Whether this is a forward that was sent with the comment that began the last entry."""
    soon = 0 <= message.sent_at - last.sent_at <= COMMENT_SECONDS
    return soon and _typed(first) and not first.quote and message.forwarded_from is not None


def separator(last: Message, message: Message) -> str:
    """Return the white space to put between two messages of an entry."""
    if not continues_paste(last, message):
        return "\n\n"
    # The client cuts at white space, and drops it. A piece of full length was cut mid-word instead.
    pieces = last.origin.capabilities.paste_pieces
    return "" if pieces and last.length >= pieces[1] else "\n"


def _typed(message: Message) -> bool:
    return message.kind == "text" and message.length > 0 and message.forwarded_from is None


def _may_be_cut(message: Message) -> bool:
    pieces = message.origin.capabilities.paste_pieces
    return _typed(message) and pieces is not None and message.length >= pieces[0]
