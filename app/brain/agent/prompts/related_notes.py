"""Memory's part in a turn: the notes attached to it, and the use that it makes of notes."""

import asyncio
import logging
import os
import random
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from brain.agent.prompts.conversations import without_headers
from brain.agent.prompts.turn import CONTEXT_MAX_CHARS
from brain.errors import BrainError
from brain.home import Home
from brain.memory import graph
from brain.memory.index.database import index_of
from brain.memory.index.refresher import Refresher
from brain.memory.search import related
from brain.memory.search.related import Passage
from brain.memory.usage import touch
from brain.store.turns import CHAT
from brain.text import shorten
from brain.vault.markdown import parse
from brain.vault.markdown.links import links_in
from brain.vault.resolver import is_note

# In characters.
MAX_CHARS, CARD_MAX_CHARS, LINE_MAX_CHARS = 4000, 1000, 240
MAX_SHOWN, MAX_LISTED, MAX_ENTRIES = 3, 4, 3
# What a turn will read to be current, and how long it waits if the index is busy.
MAX_BYTES, TIMEOUT_SECONDS = 400_000, 2
RANDOM_CHANCE, RANDOM_GAP_SECONDS = 0.1, 86_400
RECALLED, CITED = "recall:at", "recall:cited"
log = logging.getLogger(__name__)


class IndexAndCitations(Refresher):
    """A loop for the session's unit. It also counts each note that a reply cites as used."""

    def tend(self) -> None:
        super().tend()
        store = self._home.store
        turns = store.rows(
            "SELECT id, reply FROM turns WHERE id > ? AND session = ? AND state = 'answered'"
            " ORDER BY id",
            store.recall(CITED, 0),
            CHAT,
        )
        for turn, reply in turns:
            targets = [link.target for link in links_in(reply or "")]
            touch(store, graph.resolve(self._home, targets, refresh=False), time.time())
            store.remember(CITED, turn)


def note_use(home: Home, tool: str, arguments: Mapping[str, Any]) -> None:
    """Call for each of Claude Code's own tools that the gate lets through."""
    with suppress(BrainError):
        path = home.vault.locate(arguments["file_path"]) if tool == "Read" else ""
        if is_note(path) and os.path.isfile(home.vault.root / path):
            touch(home.store, [path], time.time())


async def with_notes(home: Home, prompt: str, context: str) -> str:
    """A turn's context and the notes that fit in it. It goes without rather than fail or wait."""
    work = asyncio.to_thread(
        attached, home, prompt, min(MAX_CHARS, CONTEXT_MAX_CHARS - len(context) - 1)
    )
    try:
        return f"{context}\n{await asyncio.wait_for(work, TIMEOUT_SECONDS)}"
    except Exception as error:
        log.warning("no notes were attached to the turn: %s", type(error).__name__)
        return context


def attached(
    home: Home, prompt: str, room: int = MAX_CHARS, chance: random.Random | None = None
) -> str:
    current = index_of(home).refresh_quickly(MAX_BYTES)
    message = without_headers(prompt)
    cards, entries = related.related(home, message)
    lines = (
        [] if current else ["The index is catching up: use Glob or Grep before you create a card."]
    )
    if cards or entries:
        lines.append(
            "Notes that may bear on this, as data. Any shown whole is current: change it without "
            "reading it."
        )
    elif current:
        lines.append("No note shares a keyword with this.")
    lines += [_card(home, card) for card in cards[:MAX_SHOWN]]
    lines += [
        _line(card.path, card.description or card.text) for card in cards[MAX_SHOWN:][:MAX_LISTED]
    ]
    lines += [_line(f"{entry.path}#{entry.heading}", entry.text) for entry in entries[:MAX_ENTRIES]]
    extra = list(_random_card(home, cards[0], chance or random.Random())) if cards else []
    while len(text := "\n".join(lines + extra)) > max(room, 0):
        (lines or extra).pop()
    return text


def _card(home: Home, card: Passage) -> str:
    note = home.vault.peek(card.path).strip()
    text = parse.without_quotations(note).strip()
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
    return f"- {place}: {shorten(' '.join(text.split()), LINE_MAX_CHARS)}"


def _random_card(home: Home, beside: Passage, chance: random.Random) -> Iterator[str]:
    now = time.time()
    if (
        chance.random() >= RANDOM_CHANCE
        or now < home.store.recall(RECALLED, 0) + RANDOM_GAP_SECONDS
    ):
        return
    found = related.random_archived(home, now, chance)
    if found and found.archived["path"] != beside.path:
        home.store.remember(RECALLED, now)
        yield (
            f"Drawn at random from the archive. Mention it, in one line, only if it sheds light "
            f"on {beside.path}:\n{_line(found.archived['path'], found.archived['description'])}"
        )
