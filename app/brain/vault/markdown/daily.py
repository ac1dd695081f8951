"""The format of a daily note: entries under `## HH:MM [kind]`, each running to the next."""

import re
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

import pyromark

from brain.vault.markdown.edits import in_style_of

AGENT_KIND = "agent"
_HEADING = re.compile("^\ufeff?" + r"## (\d\d:\d\d) \[([^\]\n]+)\][ \t\r]*$", re.MULTILINE)
_LOOKALIKE = re.compile(r"^([ \ufeff]{0,3})(?=##[ \t]+\d\d?:\d\d[ \t]+\[)", re.MULTILINE)
_NEXT_SECTION = re.compile(r"\s*+(?:## |\Z)")
_OPENER = re.compile(r"^( {0,3})(?=```|~~~|<)", re.MULTILINE)
_CODE_OR_PROSE = re.compile(
    r"^(`{3,}+|~{3,}+).*+(?:\n(?!\1).*+)*+(?:\n\1)?|(?P<prose>.*+(?:\n(?!```|~~~).*+)*+\n?)",
    re.MULTILINE,
)


class DailyEntry(NamedTuple):
    time: str
    kind: str
    text: str


def entries(note: str) -> list[DailyEntry]:
    pieces = _HEADING.split(note)[1:]
    return list(map(DailyEntry, pieces[::3], pieces[1::3], map(str.strip, pieces[2::3])))


def blocks(note: str) -> tuple[str, list[str]]:
    """Return the text before the first entry, and each entry with its heading, unchanged."""
    starts = [heading.start() for heading in _HEADING.finditer(note)]
    head, *found = (note[a:b] for a, b in pairwise([0, *starts, len(note)]))
    return head, found


def format_entry(at: datetime, kind: str, text: str) -> str:
    """The entry as it is appended. Its text can neither start another nor swallow the next."""
    text = _LOOKALIKE.sub(r"\1\\", re.sub(r"\r\n?", "\n", text).strip("\n"))
    text = _CODE_OR_PROSE.sub(lambda m: _defused(m[0]) if m["prose"] else m[0], text)
    text = _closed(text)
    return f"\n## {at:%H:%M} [{kind}]\n{text}\n"


def with_entry(note: str, old: str | None, new: str) -> str:
    """Put `new` in the place of `old` or, if that is not in the note, at the end."""
    if old:
        # An editor may have trimmed the blank line before or the line break after.
        old = in_style_of(note, old.strip("\n"))
        if (start := _last_whole(note, old)) is not None:
            return note[:start] + in_style_of(note, new.strip("\n")) + note[start + len(old) :]
    return note + in_style_of(note, new if note.endswith("\n") or not note else f"\n{new}")


def _last_whole(note: str, entry: str) -> int | None:
    """Where the last copy of an entry starts, preferring one that no other text follows."""
    loose, end = None, len(note)
    while (start := note.rfind(entry, 0, end)) >= 0:
        stop = start + len(entry)
        if note[start - 1 : start] in ("", "\n", "\ufeff") and note[stop : stop + 1] in "\r\n":
            if _NEXT_SECTION.match(note, stop):
                return start
            loose = start if loose is None else loose
        end = stop - 1
    return loose


def _closed(text: str) -> str:
    """A code fence or an HTML block that is left open would take in the entries after it."""
    if not _OPENER.search(text):
        return text
    fences = (max(re.findall(f"{mark}{{3,}}", text), key=len, default="") for mark in "`~")
    for candidate in (text, *(f"{text}\n{fence}" for fence in fences)):
        if pyromark.html(f"{candidate}\n\n## next").endswith("<h2>next</h2>\n"):
            return candidate
    return _OPENER.sub(r"\1\\", text)


def _defused(prose: str) -> str:
    """In Obsidian an unclosed comment or formula hides the rest of the note."""
    if prose.count("%%") % 2:
        prose = "%\\%".join(prose.rsplit("%%", 1))
    if prose.count("$$") % 2:
        before, _, after = prose.rpartition("$$")
        if before.rstrip("$")[-1:] in "\n":
            prose = f"{before}\\$${after}"
    closed, end, rest = prose.rpartition("-->")
    return closed + end + rest.replace("<!--", "\\<!--")
