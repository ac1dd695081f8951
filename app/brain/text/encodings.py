"""Turns bytes that name no encoding into text, with line ends that the parsers know."""

import re
from collections.abc import Callable
from os.path import commonprefix
from typing import NamedTuple

UTF_8 = "UTF-8"
# With rarer ones among them, a short text is often taken for one of those.
_COMMON = (
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "gb18030", "big5", "cp949"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r", "cp866"),
)
# A lone £ or é fits many encodings about as well, and then this one is the likeliest.
_HEAD_START = {"Windows-1252": 0.02}


class Decoded(NamedTuple):
    text: str
    encoding: str


def decoded(content: bytes) -> Decoded | None:
    """Return the text that a person saved, or None if these bytes are not text."""
    text = content.decode("utf-8-sig", errors="replace")
    # A few damaged bytes do not make it another encoding.
    is_utf_8 = 5 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", errors="ignore"))
    if text.startswith("%PDF-"):  # It may be all ASCII.
        return None
    if is_utf_8 and "\0" not in text:
        return Decoded(text, UTF_8)
    import chardet  # Slow to import.

    if b"\0" in content:  # UTF-16, or no text.
        sample = content
    else:  # Words in ASCII say nothing, and would drown the few that do.
        sample = b" ".join(word for word in content.split() if not word.isascii())
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_COMMON)
    best = max(guesses, key=lambda g: g["confidence"] + _HEAD_START.get(g["encoding"] or "", 0))
    if not (encoding := best["encoding"]):
        return None
    text = content.decode(encoding, errors="replace")
    return None if "\0" in text else Decoded(text, encoding)


def readable(content: bytes) -> str:
    """Return a note's text to search or show, in whatever encoding it was saved. A BOM stays."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        text = found.text if (found := decoded(content)) else content.decode(errors="replace")
    return without_lone_cr(text)


def without_lone_cr(text: str) -> str:
    """Turn each line end that is a CR alone, as on old Macs, into LF. No offset changes."""
    if "\r" not in text or text.count("\r") == text.count("\r\n"):
        return text
    return re.sub(r"\r+\n?", lambda end: end[0] if "\n" in end[0] else "\n" * len(end[0]), text)


def keeping_lone_cr(text: str, change: Callable[[str], str]) -> str:
    """Apply a change that knows only LF and CRLF. Around what it changed, the line ends stay."""
    if (before := without_lone_cr(text)) == text:
        return change(text)
    after = change(before)
    if "\n" not in text:
        return after.replace("\r\n", "\n").replace("\n", "\r")
    head = len(commonprefix([before, after]))  # noqa: RUF071
    tail = len(commonprefix([before[head:][::-1], after[head:][::-1]]))  # noqa: RUF071
    kept = text[:head] + after[head : len(after) - tail] + text[len(text) - tail :]
    # A CR that has come to stand before a new LF would make two line ends one.
    return kept if without_lone_cr(kept) == after else after
