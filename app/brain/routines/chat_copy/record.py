"""What is known of the last copy that reached the chat.

It is kept out of `state.db`, so that a restored server does not delete the copy that it came from.
"""

from pathlib import Path

from pydantic import BaseModel, ValidationError

FILE = "chat-copy.json"


class Record(BaseModel, defer_build=True):
    at: float
    chat: int
    message_id: int
    left_out: int
    has_all_notes: bool  # And the database.


def last_copy(runtime_dir: Path) -> Record | None:
    """Return the record. One that a power cut has damaged counts as none, so a new copy is sent."""
    try:
        return Record.model_validate_json((runtime_dir / FILE).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
