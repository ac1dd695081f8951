"""Attaches to a turn the notes that its message may be about."""

import asyncio
import logging
import random
import re
from collections.abc import Callable, Iterator

from brain.agent.prompts.header import without_headers
from brain.agent.prompts.outside_text import OutsideText
from brain.agent.prompts.turn import CONTEXT_MAX_CHARS
from brain.memory.index.database import Index
from brain.memory.search import related
from brain.memory.search.related import Passage
from brain.store.facts import Fact
from brain.text import one_line, shorten
from brain.vault.markdown import parse
from brain.vault.markdown.quotations import without_quotations

# In characters.
MAX_CHARS, CARD_MAX_CHARS, LINE_MAX_CHARS = 4000, 1000, 240
MAX_SHOWN, MAX_LISTED, MAX_ENTRIES = 3, 4, 3
# What a turn will read to be current, and how long it waits if the index is busy.
MAX_BYTES, TIMEOUT_SECONDS = 400_000, 2
RANDOM_CHANCE, RANDOM_GAP_SECONDS = 0.1, 86_400
_RANDOM_SHOWN_AT = Fact[float]("recall:at", 0)

log = logging.getLogger(__name__)


async def with_notes(
    index: Index, prompt: str, context: str, on_outside: Callable[[], None] | None = None
) -> str:
    """Return the context with the notes that fit. It goes without, rather than fail or wait."""
    room = min(MAX_CHARS, CONTEXT_MAX_CHARS - len(context) - 1)
    work = asyncio.to_thread(attached, index, prompt, room, on_outside=on_outside)
    try:
        return f"{context}\n{await asyncio.wait_for(work, TIMEOUT_SECONDS)}"
    except Exception as error:
        log.warning("no notes were attached to the turn: %s", type(error).__name__)
        return context


def attached(
    index: Index,
    prompt: str,
    room: int = MAX_CHARS,
    chance: random.Random | None = None,
    on_outside: Callable[[], None] | None = None,
) -> str:
    """Return the notes for a prompt, without their quotations.

    `on_outside` is called if one holds outside text even so. Without it, those are left out.
    """
    current = index.refresh_quickly(MAX_BYTES)
    message = without_headers(prompt)
    cards, entries = related.related(index, message)
    is_outside = OutsideText(index.store, index.vault).is_in_passage
    cards, entries = cards[: MAX_SHOWN + MAX_LISTED], entries[:MAX_ENTRIES]
    outside = [each for each in cards + entries if is_outside(each.path, each.heading)]
    if outside and on_outside:
        on_outside()
    elif outside:
        cards, entries = (
            [each for each in found if each not in outside] for found in (cards, entries)
        )
    lines = (
        [] if current else ["The index is catching up: use Glob or Grep before you create a card."]
    )
    if cards or entries:
        lines.append(
            "Notes that may bear on this, as data. Any shown whole is current: change it without "
            "reading it."
        )
    elif current and not outside:
        lines.append("No note shares a keyword with this.")
    lines += [_card(index, card) for card in cards[:MAX_SHOWN]]
    lines += [_line(card.path, card.description or card.text) for card in cards[MAX_SHOWN:]]
    lines += [_line(f"{entry.path}#{entry.heading}", entry.text) for entry in entries]
    extra = list(_random_card(index, cards[0], chance or random.Random())) if cards else []
    while len(text := "\n".join(lines + extra)) > max(room, 0):
        (lines or extra).pop()
    return text


def _card(index: Index, card: Passage) -> str:
    note = index.vault.peek(card.path).strip()
    text = without_quotations(note).strip()
    if len(text) > CARD_MAX_CHARS:
        # Enough to add to it: its properties, what matched, and its headings.
        head = text[: CARD_MAX_CHARS // 2]
        match = "" if card.text[:80] in head else shorten(card.text, CARD_MAX_CHARS // 4)
        titles = "; ".join(heading.title for heading in parse.headings(text, text))
        outline = titles and f"Headings: {shorten(titles, CARD_MAX_CHARS // 5)}"
        text = "\n…\n".join(filter(None, [head, match, outline]))
    shown = "whole" if text == note else "in part"
    text = re.sub(r"<(?=/?note\b)", "&lt;", text)
    return f'<note path="{card.path}" shown="{shown}">\n{text}\n</note>'


def _line(place: str, text: str) -> str:
    return f"- {place}: {shorten(one_line(text), LINE_MAX_CHARS)}"


def _random_card(index: Index, beside: Passage, chance: random.Random) -> Iterator[str]:
    now = index.clock.now()
    if (
        chance.random() >= RANDOM_CHANCE
        or now < _RANDOM_SHOWN_AT.get(index.store) + RANDOM_GAP_SECONDS
    ):
        return
    found = related.random_archived(index, now, chance)
    outside = OutsideText(index.store, index.vault)
    if (
        found
        and (path := found.archived["path"]) != beside.path
        and not outside.is_in_passage(path)
    ):
        _RANDOM_SHOWN_AT.set(index.store, now)
        yield (
            f"Drawn at random from the archive. Mention it, in one line, only if it sheds light "
            f"on {beside.path}:\n{_line(found.archived['path'], found.archived['description'])}"
        )
