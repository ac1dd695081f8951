"""From Markdown to messages that Telegram accepts, with no character lost on the way."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark
from telegramify_markdown import MessageEntity, RenderConfig, convert, split_entities, utf16_len

# Telegram's 4096, less room for the mark on a possible repeat.
LONGEST = 4000
# Past these, Telegram drops entities in silence or refuses the message.
MOST_ENTITIES, MOST_LINK_BYTES = 90, 6000

# Where a backslash goes, so that the converter shows what it would drop or Telegram would refuse.
_AT_RISK = re.compile(
    rb"""\\.                                       # already escaped: left alone
    | (?P<wikilink>\[\[[^\]\n]+\]\])
    | <(?!https?://[^\s<>]+>)                      # shaped like a tag
    | \$ | \|(?=\|) | !(?=\[)                      # formulas, spoilers, images
    | (?<=\])\((?!https?://[^/\s)]+\.\w)           # a link that Telegram cannot open
    | (?<=\]):                                     # a link definition
    """,
    re.VERBOSE,
)
_STYLE = RenderConfig.isolated()
_STYLE.cite_expandable = False
_STYLE.markdown_symbol.task_uncompleted = "☐"
_STYLE.markdown_symbol.unordered_list_item = "•"
for _level in range(1, 7):
    setattr(_STYLE.markdown_symbol, f"heading_level_{_level}", "")


class Part(NamedTuple):
    text: str
    entities: list[dict[str, Any]]


def render(markdown: str) -> list[Part]:
    parts = list(_split(*convert(_protected(markdown), latex_escape=False, config=_STYLE)))
    return parts or list(_split(markdown, []))


def render_folded(text: str) -> list[Part]:
    return list(_split(text, [MessageEntity("expandable_blockquote", 0, utf16_len(text))]))


def _protected(markdown: str) -> str:
    source = markdown.encode(errors="replace")
    pieces, done = [], 0
    for start, end in _code_spans(source):
        pieces += [_AT_RISK.sub(_escape, source[done:start]), source[start:end]]
        done = end
    return b"".join([*pieces, _AT_RISK.sub(_escape, source[done:])]).decode()


def _escape(match: re.Match[bytes]) -> bytes:
    if match["wikilink"]:
        return re.sub(rb"\\?([!-/:-@\[\]^_`{-~])", rb"\\\1", match[0])
    return match[0] if match[0].startswith(b"\\") else b"\\" + match[0]


def _code_spans(source: bytes) -> Iterator[tuple[int, int]]:
    # Parsed as it will be once no `<` can open a tag.
    for event, span in pyromark.events_with_range(source.replace(b"<", b"%").decode()):
        match event:
            case {"Code": _} | {"Start": {"CodeBlock": _}}:
                yield span["start"], span["end"]


def _split(text: str, entities: list[MessageEntity], longest: int = LONGEST) -> Iterator[Part]:
    for piece, own in split_entities(text, entities, longest):
        link_bytes = sum(len(entity.url or "") for entity in own)
        if (len(own) > MOST_ENTITIES or link_bytes > MOST_LINK_BYTES) and len(piece) > 100:
            yield from _split(piece, own, utf16_len(piece) * 2 // 3)
        else:
            yield Part(piece, [entity.to_dict() for entity in own])
