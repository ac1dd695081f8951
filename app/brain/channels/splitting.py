"""Splits a text and its entities into messages that are each within a chat app's limits."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from telegramify_markdown import MessageEntity, utf16_len

# Telegram's 4096, less room for the mark on a possible repeat. Offsets count UTF-16 units.
MAX_UNITS = 4000
# Past about 100, Telegram drops entities in silence.
MAX_ENTITIES = 90


class Part(NamedTuple):
    text: str
    entities: list[dict[str, Any]]

    def unformatted(self) -> str:
        """Return the plain text with its links' addresses, for when Telegram refuses entities."""
        addresses = dict.fromkeys(entity.get("url", "") for entity in self.entities)
        return "\n".join([self.text, *(url for url in addresses if url not in self.text)])


def split(text: str, entities: Iterable[MessageEntity], max_units: int = MAX_UNITS) -> list[Part]:
    """Split text into parts, none blank. An entity that crosses a cut goes on in the next."""
    units, parts, start = text.encode("utf-16-le", errors="replace"), [], 0
    distinct = {(e.offset, -e.length, e.type): e for e in entities}
    ahead = deque(distinct[key] for key in sorted(distinct))
    while 2 * start < len(units):
        end = _furthest(start, start + max_units, ahead)
        piece = units[2 * start : 2 * end].decode("utf-16-le", errors="ignore")
        if 2 * end < len(units):
            piece = _up_to_a_break(piece)
        end = start + utf16_len(piece)
        own = []
        while ahead and ahead[0].offset < end:
            own.append(ahead.popleft())
        ahead.extendleft(e for e in reversed(own) if e.offset + e.length > end)
        if piece.strip():
            parts.append(Part(piece, [_clipped(e, start, end) for e in own[:MAX_ENTITIES]]))
        start = end
    return parts


def _furthest(start: int, end: int, ahead: Sequence[MessageEntity]) -> int:
    """Return the furthest place for a cut. Telegram limits links' addresses too, so they count."""
    for count, entity in enumerate(ahead):
        if entity.offset >= end:
            break
        shorter = end - (len(entity.url.encode()) + 1 if entity.url else 0)
        if entity.offset > start and (count >= MAX_ENTITIES or shorter <= entity.offset):
            return entity.offset
        end = max(shorter, start + 2)
    return end


def _up_to_a_break(piece: str) -> str:
    for gap in ("\n\n", "\n", ". ", " "):
        if (found := piece.rfind(gap, len(piece) // 2)) >= 0:
            return piece[: found + len(gap)]
    return piece


def _clipped(entity: MessageEntity, start: int, end: int) -> dict[str, Any]:
    begin, stop = max(entity.offset, start), min(entity.offset + entity.length, end)
    return entity.to_dict() | {"offset": begin - start, "length": stop - begin}
