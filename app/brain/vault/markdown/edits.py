"""Changes to a note's text, as functions from text to text."""

import re

from brain.vault.errors import VaultError
from brain.vault.markdown import parse
from brain.vault.markdown.frontmatter import newline_of, split


def in_style_of(note: str, text: str) -> str:
    """`text` with the line endings that the note uses."""
    return text.replace("\r\n", "\n").replace("\n", newline_of(note))


def replace_passage(note: str, old: str, new: str) -> str:
    if not old:
        raise VaultError("Give the passage to replace.")
    if old not in note:
        old = in_style_of(note, old)
    # Two that overlap count as one to `count`.
    count = max(note.count(old), 2 * (note.find(old) != note.rfind(old)))
    if count == 0:
        raise VaultError("That passage is not in the note. Read the note and quote it exactly.")
    if count > 1:
        raise VaultError(f"That passage occurs {count} times. Quote more of it.")
    return note.replace(old, in_style_of(note, new))


def append(note: str, text: str, heading: str | None = None) -> str:
    """Add lines at the end of the note, or of a section, which is made if it is missing."""
    text = text.strip("\r\n")
    end = _section_end(note, heading) if heading else len(note)
    if end is None:
        return append(note, f"## {_title(heading or '')}\n{text}")
    head = note[:end].rstrip("\r\n")
    gap = "" if not head else "\n" if _continues_list(head, text) else "\n\n"
    return head + in_style_of(note, gap + text) + (note[len(head) :] or newline_of(note))


def _title(heading: str) -> str:
    return heading.strip().lstrip("#").strip()


def _continues_list(head: str, text: str) -> bool:
    item = r"\s*([-*+] |\d+[.)] |\|)"
    last_line = head.rpartition("\n")[2]
    return bool(re.match(item, text) and re.match(f"{item}|#+ ", last_line))


def _section_end(note: str, heading: str) -> int | None:
    body, wanted, level = split(note)[1], _title(heading).casefold(), 0
    for found in parse.headings(body, parse.prose(body)):
        if level and found.level <= level:
            return len(note) - len(body) + found.start
        if not level and found.title.casefold() == wanted:
            level = found.level
    return len(note) if level else None
