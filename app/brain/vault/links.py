"""The links in a note, in both of Obsidian's notations, and how to point one elsewhere."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote, unquote

from brain.vault import frontmatter, markup

# The `[` stands first in each pattern, which lets the engine skip from one to the next.
_WIKILINK = re.compile(r"\[(?<!\\\[)\[([^\[\]|#\n\x00]*?)(#[^\[\]|\n]*?)?(\\?\|[^\n]{0,500}?)?\]\]")
_MARKDOWN_LINK = re.compile(
    r"\[(?<!\\\[)(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]\( *"
    r"(?![A-Za-z][A-Za-z0-9+.-]*:|//)"
    r"(?:<([^<>#:\n\x00]+)(?:#[^<>\n]*)?>|((?:[^\s()<>#\x00]|\([^\s()]*\))+)(?:#[^\s)]*)?)"
    r"(?: +\"[^\"\n]*\")? *\)"
)
_TABLE_RULE = re.compile(r"^[ \t>]*\|? *:?-+:? *\|[ :|-]*\r?$", re.MULTILINE)


class Link(NamedTuple):
    """`start` and `end` enclose the target as it is written, without heading or label."""

    target: str
    start: int
    end: int
    wiki: bool
    fragment: str = ""
    shows_target: bool = False


def links_in(note: str, masked_body: str | None = None) -> list[Link]:
    """Links to other files, in order. `masked_body` saves a second parse."""
    body = frontmatter.split(note)[1]
    offset = len(note) - len(body)
    text = note[:offset] + (markup.prose(body) if masked_body is None else masked_body)
    found = []
    for match in _WIKILINK.finditer(text):
        before = text[match.start() - 1 : match.start()]
        # Among the properties, brackets without quotes are a list.
        if (target := match[1].strip()) and (match.start() >= offset or before in ("'", '"')):
            target = target.replace("''", "'") if match.start() < offset else target
            shown = not match[3] and before != "!"
            fragment = note[slice(*match.span(2))] if match[2] else ""
            found.append(Link(target, *match.span(1), True, fragment, shown))
    for match in _MARKDOWN_LINK.finditer(text):
        group = 1 if match[1] else 2
        if not text.endswith("]]", 0, text.rfind("(", 0, match.start(group))):
            found.append(Link(unquote(match[group]), *match.span(group), False))
    return sorted(found, key=lambda link: link.start)


def retarget(note: str, choose: Callable[[Link], str | None], *, keep_words: bool) -> str:
    """Give links the targets that `choose` names. With `keep_words`, the note reads as before."""
    pieces, done = [], 0
    for link in links_in(note):
        if link.start < done or (target := choose(link)) is None:
            continue
        pieces += [note[done : link.start], _spelt(note, link, target), link.fragment]
        done = link.end + len(link.fragment)
        if keep_words and link.shows_target:
            bar = "\\|" if _in_table(note, link.start) else "|"
            pieces.append(bar + link.target + link.fragment.replace("#", " > "))
    return "".join(pieces) + note[done:]


def _spelt(note: str, link: Link, target: str) -> str:
    if not link.wiki and note[link.start - 1] != "<":
        target = re.sub(r"[\s()%<>]", lambda match: quote(match[0]), target)
    quoted = note.endswith("'[[", 0, link.start)
    if quoted and link.start < len(note) - len(frontmatter.split(note)[1]):
        return target.replace("'", "''")
    return target


def _in_table(note: str, position: int) -> bool:
    gap = max(note.rfind("\n\n", 0, position), note.rfind("\n\r\n", 0, position), 0)
    next_line_end = note.find("\n", note.find("\n", position) + 1 or len(note))
    return bool(_TABLE_RULE.search(note, gap, len(note) if next_line_end < 0 else next_line_end))
