"""A message, in the same shape whichever front end it came through."""

from pydantic import BaseModel

from brain.store.origin import Address, Trust


class Attachment(BaseModel, frozen=True):
    source: str  # What the front end needs to download it.
    suffix: str
    speech: bool = False


class Message(BaseModel, frozen=True):
    origin: Address
    id: int
    sent_at: float
    kind: str
    text: str = ""
    attachment: Attachment | None = None
    forwarded_from: str | None = None

    @property
    def trust(self) -> Trust:
        return Trust.OWNER if self.forwarded_from is None else Trust.OUTSIDE
