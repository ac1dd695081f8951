"""Reads a note's lines from its file, for the view `lines`. The index keeps only sections."""

import json
from pathlib import Path

from brain.memory.index.scan import content_of
from brain.text.encodings import readable
from brain.vault.markdown.quotations import marked_lines


def lines_of(root: str, path: str, *, own_only: bool) -> str:
    """Return the lines as a JSON list. If `own_only`, those of outside text are empty."""
    try:
        content = content_of(Path(root), path)[0] or b""
    except OSError:  # It has gone since it was indexed.
        content = b""
    # SQLite's JSON would end a text at a NUL.
    note = readable(content).removeprefix("\ufeff").replace("\0", "\ufffd")
    lines = note.replace("\r\n", "\n").split("\n")
    if own_only and (outside := {line for line, is_outside in marked_lines(note) if is_outside}):
        lines = [line if outside.isdisjoint(line.splitlines()) else "" for line in lines]
    return json.dumps(lines, ensure_ascii=False)
