"""A message, in the same shape whichever front end it came through."""

from pydantic import BaseModel

from brain.store.origin import Address, Trust

UNKNOWN = "unknown"


class Attachment(BaseModel, frozen=True):
    source: str  # What the front end needs to download it.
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
    borrowed: bool = False  # It holds a file or words that may be somebody else's.
    quote: Quote | None = None
    corrects: bool = False  # It is a reply to a transcript.
    edited: bool = False

    @property
    def trust(self) -> Trust:
        if self.borrowed or self.forwarded_from is not None:
            return Trust.OUTSIDE
        return self.quote.trust if self.quote else Trust.OWNER
