"""Turns a section's Markdown into the plain text that its owner sees when reading it."""

import re
from collections.abc import Callable
from itertools import pairwise

from brain.memory.index import terms
from brain.memory.index.columns import JOINT
from brain.text.wikilinks import as_read

_ADDRESS = r"(?:[^()\n]|\([^()\n]*+\))*+"
_TAGS = "a|b|i|u|p|s|br|hr|em|strong|span|div|img|font|mark|su[bp]|small|kbd|center|button|iframe"
_TAGS += "|details|summary|h[1-6]|[ou]l|li|table|t[rdh]|thead|tbody|code|pre|video|audio|source"
# What Obsidian does not show: comments, pictures' and links' addresses, tags, plugins' code.
_UNSEEN = re.compile(
    r"%%(?P<comment>.*?)%%|<!--(?P<html>.*?)(?:-->|\Z)"
    rf"|!\[(?P<picture>[^\[\]\n]*+\]\({_ADDRESS})\)|(?<=\])\((?P<address>{_ADDRESS})\)"
    rf"|</?(?:{_TAGS})(?P<attributes>\s[^<>]*+)?/?>"
    r"|^```(?:dataview\w*|tasks|query|base|mermaid)\b(?P<code>.*?)^```",
    re.DOTALL | re.MULTILINE,
)
# The properties that are for programs, or that say again what the note's name and folder do.
_UNSEEN_PROPERTY = re.compile(
    r"(?:alias(?:es)?|tags?|title|type|cssclass|cover|banner|icon|image|permalink|uu?id|id"
    r"|[^:]*(?:[-_ ]id|(?-i:[a-z]Id))): .*|[^:]+: https?://\S+",
    re.IGNORECASE,
)
_LINE_START = re.compile(
    r"[\s>]*+(?:#{1,6} |\[![\w-]+\][+-]?|(?:```|~~~).*|[-*_=|: ]++$"
    r"|(?:[-*+]|\d+[.)]) \[(?P<box>.)\] |[-*+] )?"
)
_INLINE_FIELD = re.compile(r"[\[(]([^\[\]():]++):: ?([^\[\]()]*+)[\])]")
_MARK = re.compile(r"\\([!-/:-@\[-`{-~])|`+|%%|~~|-->|(?<=:):(?= )| \^[\w-]+$")
_LINK_END = "()"  # Left in place of an address, so that the words before it are still a link's.


def plain_text(text: str, wanted: set[str], *, has_properties: bool = False) -> str:
    """Return the text with the same lines, but without its marks and its unseen parts.

    An unseen part stays if it is the first to hold a `wanted` term that the rest lacks, since it
    is why the section was found. With `has_properties`, the first line lists the note's properties.
    """
    shown = _plain(text, has_properties, lambda _: False)
    missing = wanted.intersection(_terms(text)).difference(_terms(shown))

    def is_needed(part: str) -> bool:
        found = missing.intersection(_terms(part))
        missing.difference_update(found)
        return bool(found)

    return _plain(text, has_properties, is_needed) if missing else shown


def _plain(text: str, has_properties: bool, is_needed: Callable[[str], bool]) -> str:
    def seen(unseen: re.Match[str]) -> str:
        part = unseen[unseen.lastgroup] if unseen.lastgroup else ""
        kept = f" {part.replace('](', ' ')} " if is_needed(part) else "\n" * part.count("\n")
        return _LINK_END + kept if unseen["address"] else kept

    if has_properties:
        first, end, body = text.partition("\n")
        kept = (p for p in first.split(JOINT) if not _UNSEEN_PROPERTY.fullmatch(p) or is_needed(p))
        text = JOINT.join(kept).removeprefix("description: ") + end + body
    return _joined(_UNSEEN.sub(seen, text).split("\n"))


def _line(line: str) -> str:
    start = _LINE_START.match(line)
    assert start
    box = {None: "", " ": "☐ "}.get(start["box"], "☑ ")
    words = _INLINE_FIELD.sub(r"\1: \2", as_read(line[start.end() :])).replace("[]" + _LINK_END, "")
    if words.startswith("|"):
        words = JOINT.join(filter(None, map(str.strip, words.split("|"))))
    return box + _MARK.sub(lambda mark: mark[1] or "", words).strip()


def _joined(written: list[str]) -> str:
    """Make lines plain, and mark the end of each that would run into the next in a snippet."""
    lines = list(map(_line, written))
    filled = [number for number, line in enumerate(lines) if line]
    for one, following in pairwise(filled):
        is_wrapped = following == one + 1 and written[following].lstrip("> ")[0].islower()
        if lines[one][-1] not in ".,:;!?…。！？" and not is_wrapped:
            lines[one] += JOINT.rstrip()
    return "\n".join(lines)


def _terms(text: str) -> list[str]:
    return terms.indexed(text).split()
