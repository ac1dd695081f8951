"""A message, in the same shape whichever channel it came through."""

import mimetypes

from pydantic import BaseModel

from brain.store.origin import Address, Trust

UNKNOWN = "unknown"
# For a channel that has no limit of its own.
TEXT_MAX_CHARS = 1_000_000
# Python's own table lacks these.
_RECORDINGS = (".m4a", ".ogg", ".oga", ".flac", ".amr", ".wma", ".mkv", ".m4v", ".m4b", ".caf")
_KINDS = {"image": "photo", "audio": "audio", "video": "video"}


class Attachment(BaseModel, frozen=True):
    source: str  # What the channel needs to download it.
    identity: str  # The same for the same file, which `source` need not be.
    kind: str
    name: str = ""  # As the sender chose it, so not yet fit to be a path.
    suffix: str = ""  # For a file that has no name.
    size: int = 0
    speech: bool = False


class Quote(BaseModel, frozen=True):
    """What a reply refers to."""

    message_id: int | None  # None if it is in another chat.
    text: str
    selected: bool = False  # The owner chose these words out of a longer message.
    author: str | None = None
    trust: Trust = Trust.OWNER


class Message(BaseModel, frozen=True):
    origin: Address
    id: int
    sent_at: float
    kind: str
    text: str = ""  # Markdown.
    length: int = 0  # Of the text as typed, if it came through a client that splits long ones.
    attachments: tuple[Attachment, ...] = ()
    links: tuple[str, ...] = ()  # Pages to keep a copy of.
    album: str | None = None
    forwarded_from: str | None = None
    has_outside_text: bool = False  # It holds a file or words that may be somebody else's.
    is_quotation: bool = False  # None of `text` is the sender's own, as in a shared contact.
    quote: Quote | None = None
    corrects: bool = False  # It is a reply to a transcript.
    edited: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether it is the sender's own words, and nothing else."""
        return self.trust is Trust.OWNER and not self.attachments

    @property
    def own_text(self) -> str:
        """What the sender wrote themselves. It may still have quotations in it."""
        return self.text if self.forwarded_from is None and not self.is_quotation else ""

    @property
    def trust(self) -> Trust:
        if self.has_outside_text or self.is_quotation or self.forwarded_from is not None:
            return Trust.OUTSIDE
        return self.quote.trust if self.quote else Trust.OWNER


def kind_of(name: str, mime: str = "") -> str:
    """Return a file's kind by its type or, since senders often give a vague one, by its name."""
    if kind := _KINDS.get(mime.partition("/")[0]):
        return kind
    if name.lower().endswith(_RECORDINGS):
        return "audio"
    family = (mimetypes.MimeTypes().guess_type(name)[0] or "").partition("/")[0]
    return _KINDS.get(family, "document")
