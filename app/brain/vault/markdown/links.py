"""Finds the links in a note, in both of Obsidian's notations, and points them elsewhere."""

import re
from bisect import bisect
from collections.abc import Callable
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from brain.vault.markdown import frontmatter, parse

# The `[` stands first in each pattern, which lets the engine skip from one to the next.
_WIKILINK = re.compile(r"\[(?<!\\\[)\[([^\[\]|#\n\x00]*?)(#[^\[\]|\n]*?)?(\\?\|[^\n]{0,500}?)?\]\]")
_MARKDOWN_LINK = re.compile(
    r"\[(?<!\\\[)(?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+\]\( *+"
    r"(?![A-Za-z][A-Za-z0-9+.-]*:|//)"
    r"(?:<([^<>#:\n\x00]*)(#[^<>\n]*)?>|((?:[^\s()<>#\x00]++|\([^\s()]*+\)){0,30}+)"
    r"(#[^\s)]{0,500}+)?)"
    r"(?: +\"[^\"\n]*\")? *\)"
)
# All that a move may rewrite: a wikilink, or the target of a Markdown link to a file.
ANY_LINK = re.compile(r"\[\[[^\[\]\r\n]++\]\]|\]\((?![a-z]+:)(?:[^()\r\n]++|\([^()\r\n]*+\))++\)")
_BLOCK_ID = re.compile(r"\^(?<!\S\^)([a-zA-Z0-9-]++)[ \t\r]*+$", re.MULTILINE)
# From the line above the rule to the next empty line.
_TABLE = re.compile(
    r"^.*+\n[ \t>]*+\|? *+:?-++:? *+\|[ :|-]*+\r?$(?:\n[ \t]*+\S.*+)*+", re.MULTILINE
)


class Link(NamedTuple):
    """One link. `start` and `end` enclose its target as written, without heading or label."""

    target: str
    start: int
    end: int
    wiki: bool
    fragment: str = ""
    shows_target: bool = False
    label: str | None = None
    is_embed: bool = False


def links_in(note: str, masked_body: str | None = None, *, inner: bool = False) -> list[Link]:
    """Return the links to other files, in order. `masked_body` saves a second parse.

    With `inner`, those to a place in the note itself come too. Their target is empty.
    """
    body = frontmatter.split(note)[1]
    offset = len(note) - len(body)
    text = note[:offset] + (parse.prose(body) if masked_body is None else masked_body)
    found = []
    for match in _WIKILINK.finditer(text):
        before = text[match.start() - 1 : match.start()]
        # Among the properties, brackets without quotes are a list.
        is_link = match.start() >= offset or before in ("'", '"')
        if ((target := match[1].strip()) or (inner and match[2])) and is_link:
            if match.start() < offset and before == "'":
                target = target.replace("''", "'")
            shown = bool(target) and not match[3] and before != "!"
            fragment = note[slice(*match.span(2))] if match[2] else ""
            label = note[slice(*match.span(3))].partition("|")[2].strip() if match[3] else None
            found.append(Link(target, *match.span(1), True, fragment, shown, label, before == "!"))
    for match in _MARKDOWN_LINK.finditer(text):
        group = 3 if match[1] is None else 1
        opening = text.rfind("(", 0, match.start(group))
        fragment = note[slice(*match.span(group + 1))] if match[group + 1] else ""
        if (match[group] or (inner and fragment)) and not text.endswith("]]", 0, opening):
            link = Link(unquote(match[group]), *match.span(group), False, fragment)
            label = note[match.start() + 1 : opening - 1]
            is_embed = text.endswith("!", 0, match.start())
            found.append(link._replace(label=label or None, is_embed=is_embed))
    return sorted(found, key=lambda link: link.start)


def block_ids(text: str) -> set[str]:
    """Return the ids by which blocks of this text can be linked, in lower case."""
    return {name.lower() for name in _BLOCK_ID.findall(parse.prose(text))}


def block_of(fragment: str) -> str | None:
    """Return the id that a link's `#^id` names, in lower case."""
    name = unquote(fragment).strip().lower()
    return name[2:] if name.startswith("#^") else None


def without_links(text: str) -> str:
    """Return the text with every link made alike, so that no move can change it."""
    return ANY_LINK.sub("[[]]", text)


def retarget(
    note: str, choose: Callable[[Link], str | None], *, keep_words: bool, inner: bool = False
) -> str:
    """Give links the targets that `choose` names. With `keep_words`, the note reads as before."""
    body_start = len(note) - len(frontmatter.split(note)[1])
    table_edges = cache(lambda: [edge for table in _TABLE.finditer(note) for edge in table.span()])
    pieces, done = [], 0
    for link in links_in(note, inner=inner):
        if link.start < done or (target := choose(link)) is None:
            continue
        in_properties = link.start < body_start
        if not link.wiki and note[link.start - 1] != "<":
            unsafe = r"[\s()%<>']" if in_properties else r"[\s()%<>]"
            target = re.sub(unsafe, lambda match: quote(match[0]), target)
        label = ""
        if keep_words and link.shows_target:
            bar = "\\|" if not in_properties and bisect(table_edges(), link.start) % 2 else "|"
            label = bar + link.target
        if in_properties and note.endswith("'[[", 0, link.start):
            target, label = target.replace("'", "''"), label.replace("'", "''")
        label += link.fragment.replace("#", " > ") if label else ""
        pieces += [note[done : link.start], target, link.fragment, label]
        done = link.end + len(link.fragment)
    return "".join(pieces) + note[done:]
