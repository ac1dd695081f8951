"""The format of a daily note: entries under `## HH:MM [kind]`, each running to the next.

With several people, a heading also says who sent it: `## 09:14 [voice · Maria]`.
"""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

import pyromark

from brain.text import encodable
from brain.vault.markdown import parse
from brain.vault.markdown.edits import in_style_of
from brain.vault.markdown.links import ANY_LINK, without_links

AGENT_KIND = "agent"
_HEADING = re.compile("^\ufeff?" + r"## (\d\d:\d\d) \[([^\]\n]+)\][ \t\r]*$", re.MULTILINE)
_LOOKALIKE = re.compile(r"^([ \ufeff]{0,3})(?=##[ \t]+\d\d?:\d\d[ \t]+\[)", re.MULTILINE)
_NEXT_SECTION = re.compile(r"\s*+(?:## |\Z)")
_OPENER = re.compile(r"^( {0,3})(?=```|~~~|<)", re.MULTILINE)
_HTML_ENDS = ("-->", "</pre>", "</script>", "</style>", "</textarea>", "?>", "]]>", ">")
_CODE_OR_PROSE = re.compile(
    r"^(`{3,}+|~{3,}+).*+(?:\n(?!\1).*+)*+(?:\n\1)?|(?P<prose>.*+(?:\n(?!```|~~~).*+)*+\n?)",
    re.MULTILINE,
)


class DailyEntry(NamedTuple):
    time: str
    kind: str
    text: str
    person: str = ""


def label(kind: str, person: str) -> str:
    return f"{kind} · {person}" if person else kind


def entries(note: str) -> list[DailyEntry]:
    pieces = _HEADING.split(note)[1:]
    return list(map(_entry, pieces[::3], pieces[1::3], map(str.strip, pieces[2::3])))


def _entry(time: str, label: str, text: str) -> DailyEntry:
    kind, _, person = label.partition(" · ")
    # An imported kind may hold any words, as in `forward from: A · B`.
    return DailyEntry(time, label, text) if " " in kind else DailyEntry(time, kind, text, person)


def starts(note: str) -> list[int]:
    """Return where each entry's heading starts."""
    return [heading.start() for heading in _HEADING.finditer(note)]


def blocks(note: str) -> tuple[str, list[str]]:
    """Return the text before the first entry, and each entry with its heading, unchanged."""
    head, *found = (note[a:b] for a, b in pairwise([0, *starts(note), len(note)]))
    return head, found


def format_entry(at: datetime, kind: str, text: str, person: str = "") -> str:
    """Return an entry as it is appended. Its text cannot start another or swallow the next."""
    text = _LOOKALIKE.sub(r"\1\\", re.sub(r"\r\n?", "\n", text).strip("\n"))
    text = _CODE_OR_PROSE.sub(lambda m: _escaped(m[0]) if m["prose"] else m[0], text)
    text = _closed(text)
    return f"\n## {at:%H:%M} [{label(kind, person)}]\n{text}\n"


def with_time_of(old: str, entry: str) -> str:
    """Give an entry the time of its old wording, since the time zone may have changed."""
    return old[: len("\n## 09:14")] + entry[len("\n## 09:14") :]


def append(note: str, entry: str) -> str:
    """Add an entry at the end, after closing any code, comment or formula that is left open."""
    gap = "" if note.endswith("\n") or not note else "\n"
    return note + in_style_of(note, gap + _closers(note + gap) + entry)


def revise(note: str, written: Mapping[str, str], key: str, new: str) -> tuple[str, str] | None:
    """Put `new` in the place of one of the `written` entries, which are in the note's order.

    Returns the note and the entry as it stands there, with its links leading where the old
    wording's do by now. Returns None if the owner has changed the old wording, or removed it.
    """
    span = _find(note, written, key, as_written=True) or _find(note, written, key, as_written=False)
    if span is None:
        return None
    start, end = span
    links = dict(
        zip(ANY_LINK.findall(written[key]), ANY_LINK.findall(note[start:end]), strict=False)
    )
    new = ANY_LINK.sub(lambda link: links.get(link[0], link[0]), new)
    return note[:start] + in_style_of(note, new.strip("\n")) + note[end:], new


def _find(
    note: str, written: Mapping[str, str], key: str, *, as_written: bool
) -> tuple[int, int] | None:
    """Return the span of an entry: as it was written, or else with its links leading anywhere."""

    def comparable(text: str) -> str:
        return (text if as_written else without_links(text)).replace("\r\n", "\n")

    # An editor may have trimmed the blank line before it or the line break after.
    old = written[key].strip("\n")
    wanted, heading = comparable(old), old.partition("\n")[0]
    lines = rf"(?<![^\n\ufeff])(?=({re.escape(heading)}(?:\r?\n[^\r\n]*){{{old.count(chr(10))}}}))"
    spans = [m.span(1) for m in re.finditer(lines, note) if comparable(m[1]) == wanted]
    # Entries of the same minute may begin alike, or be equal. Then their order tells them apart.
    rivals = {k: comparable(text.strip("\n")) for k, text in written.items() if heading in text}
    keys = [k for k, text in rivals.items() if f"{text}\n".startswith(f"{wanted}\n")]
    if len(spans) != len(keys):
        spans = [span for span in spans if _NEXT_SECTION.match(note, span[1])]
        keys = [k for k in keys if rivals[k] == wanted]
    is_certain = len(spans) == len(keys) or (as_written and len(spans) > len(keys))
    return spans[keys.index(key) - len(keys)] if is_certain else None


def _closers(note: str) -> str:
    """Return the lines that end whatever would take in the text after this note."""
    # The parser wants valid text, and a note in an old encoding is not.
    note = encodable(note)
    ends = (f"{end}\n" for end in (*_fences(note), *_HTML_ENDS))
    closers = "" if _is_closed(note) else next((end for end in ends if _is_closed(note + end)), "")
    if "%%" in note or "$$" in note:
        prose = parse.prose(note + closers)
        if prose.count("%%") % 2:
            closers += "%%\n"
        elif prose.count("$$") % 2 and prose.rpartition("$$")[0].rstrip("$")[-1:] in "\n":
            closers += "$$\n"
    return closers


def _closed(text: str) -> str:
    """Close or escape an open code fence or HTML block, which would take in the next entries."""
    for candidate in (text, *(f"{text}\n{fence}" for fence in _fences(text))):
        if _is_closed(candidate):
            return candidate
    return _OPENER.sub(r"\1\\", text)


def _is_closed(text: str) -> bool:
    return not _OPENER.search(text) or pyromark.html(f"{text}\n\n## next").endswith(
        "<h2>next</h2>\n"
    )


def _fences(text: str) -> Iterator[str]:
    """Yield the longest fence of each kind."""
    return (max(re.findall(f"{mark}{{3,}}", text), key=len, default="") for mark in "`~")


def _escaped(prose: str) -> str:
    """Escape an unclosed comment or formula, which in Obsidian hides the rest of the note."""
    if prose.count("%%") % 2:
        prose = "%\\%".join(prose.rsplit("%%", 1))
    if prose.count("$$") % 2:
        before, _, after = prose.rpartition("$$")
        if before.rstrip("$")[-1:] in "\n":
            prose = f"{before}\\$${after}"
    closed, end, rest = prose.rpartition("-->")
    return closed + end + rest.replace("<!--", "\\<!--")
