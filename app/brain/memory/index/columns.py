"""What the columns of `index.db` hold. Those who only read it need this, and not the parser."""

from enum import StrEnum

SHIFT = 16  # A section's id is its note's id shifted by this, plus its place.
SECTION_MAX_CHARS = 2000
OWN_COLUMNS = "{name text}"  # Those of `section_terms` that do not hold its neighbours' words.
AMONG = "IN (SELECT value FROM json_each(?))"  # For a list that is bound as JSON.
JOINT = " · "  # Between the properties on a section's first line.
# Properties that say nothing of what a note is about.
BOOKKEEPING = {"created", "updated", "modified", "date", "last_accessed", "access_count"}
BOOKKEEPING |= {"tier", "relevance", "cssclasses", "publish"}


class NoteKind(StrEnum):
    NOTE = "note"
    DATED = "dated"  # A daily note, or any other that is named as a day.
    ATTACHMENT = "attachment"  # The text of a document or page that was sent.
    TEMPLATE = "template"
    MAP = "map"  # A generated list of notes.
    CONFLICT = "conflict"  # A copy that a sync program left.
    FILE = "file"  # Anything else that a link can lead to.
    IGNORED = "ignored"


IS_NOTE = f"+kind NOT IN ('{NoteKind.FILE}', '{NoteKind.IGNORED}', '{NoteKind.CONFLICT}')"


class NoteFault(StrEnum):
    """Why upkeep leaves a file as it is."""

    CONFLICT = "sync-conflict copy"
    ENCODING = "not UTF-8"
    HUGE = "over 2 MB"
    TEMPLATE = "template"
    YAML = "invalid properties"
    BOM = "starts with a BOM"
    CRLF = "CRLF line endings"
    CR = "CR line endings"
    SYMLINK = "symlink"
    NAME = "name is not UTF-8"
    UNREADABLE = "unreadable, or over 16 MB"


def listed(value: str | list[str] | None) -> list[str]:
    """Return a value of `notes.properties` as a list."""
    return value if isinstance(value, list) else [value] if value else []
