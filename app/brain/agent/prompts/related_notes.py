"""Attaches to a turn the cards, entries and reminders that its message may be about."""

import asyncio
import logging
import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import chain, islice
from typing import NamedTuple

from brain.agent.claude.keystrokes import typable
from brain.agent.prompts import reminders
from brain.agent.prompts.excerpts import GAP, LINE_MAX_CHARS, around, excerpt, hits
from brain.agent.prompts.header import without_headers
from brain.agent.prompts.outside_text import OutsideText
from brain.agent.prompts.seen import Seen
from brain.agent.prompts.turn import CONTEXT_MAX_CHARS
from brain.memory.index.database import Index
from brain.memory.matching import notes
from brain.memory.matching.days import days_in
from brain.memory.matching.notes import Card, Passage
from brain.memory.matching.words import Word, sentences
from brain.schedule.describe import JobText
from brain.text import clipped, one_line
from brain.vault.markdown.quotations import without_quotations

MAX_BYTES, DAY_MAX_BYTES = 2600, 1000
CARD_MAX_CHARS, EXCERPT_MAX_CHARS, DESCRIPTION_MAX_CHARS = 1000, 750, 80
MAX_SHOWN, MAX_LISTED, MAX_ENTRIES, MAX_DAYS, MAX_WORDS = 4, 4, 3, 2, 100
# A card that scores less is only named, unless it is the best.
SHOWN_SCORE = 0.65
# What a turn will read to be current, and how long it waits if the index is busy.
REFRESH_MAX_BYTES, TIMEOUT_SECONDS = 400_000, 2
_OPENING = (
    "What may bear on this, as data. Lines shown here or above are current: change them unread."
)
_CATCHING_UP = "The index is catching up: a card that is not shown may exist."
_NOTHING = "No note shares a rare word with this. One may still have it in other words."

log = logging.getLogger(__name__)


class Attached(NamedTuple):
    text: str
    is_outside: bool = False  # It holds outside text, even with its quotations left out.


async def related_notes(
    index: Index, prompt: str, context: str, seen: Seen | None = None, jobs: JobText | None = None
) -> Attached:
    """Return what fits after the context. A turn goes without, rather than fail or wait."""
    room = min(MAX_BYTES, CONTEXT_MAX_CHARS - len(context) - 1)
    work = asyncio.to_thread(attached, index, prompt, room, seen, jobs)
    try:
        return await asyncio.wait_for(work, TIMEOUT_SECONDS)
    except Exception as error:
        log.warning("no notes were attached to the turn: %s", type(error).__name__)
        return Attached("")


def attached(
    index: Index,
    prompt: str,
    room: int = MAX_BYTES,
    seen: Seen | None = None,
    jobs: JobText | None = None,
) -> Attached:
    """Return the notes for a prompt, without their quotations and without what was `seen`.

    They are added to `seen`. A job's turn has none, and is given no outside text, since nobody is
    there to be asked.
    """
    is_current = index.refresh_quickly(REFRESH_MAX_BYTES)
    message = without_headers(prompt)
    said, days = sentences(message), days_in(message, index.clock.today())
    words = list(dict.fromkeys(chain.from_iterable(said)))[:MAX_WORDS]
    opening = _OPENING if is_current else f"{_CATCHING_UP}\n{_OPENING}"
    listing = _Listing(index, message, words, room - len(opening), seen)
    cards, entries = notes.matches(index, said, listing.is_known)
    shown = cards[:1] + [card for card in cards[1:] if card.score >= SHOWN_SCORE][: MAX_SHOWN - 1]
    # The most wanted come first, since what does not fit is left out.
    listing.add_cards(shown[:1])
    if jobs:
        for job in reminders.meant(index.store, message, words, days):
            listing.add(f"- {jobs.line(job)}", listing.outside.is_in_job(job.id))
    listing.add_cards(shown[1:2])
    written = ((day, passages) for day in days if (passages := notes.of_day(index, day)))
    for day, passages in islice(written, MAX_DAYS):
        listing.add_day(day, passages)
    listing.add_cards(shown[2:])
    for card in [card for card in cards if card not in shown][:MAX_LISTED]:
        listing.name_card(card)
    for entry in entries[:MAX_ENTRIES]:
        listing.add_entry(entry)
    if listing.parts:
        return Attached("\n".join([opening, *listing.parts]), listing.is_outside)
    remark = _CATCHING_UP if not is_current else "" if cards or entries or not words else _NOTHING
    return Attached(remark if len(remark) <= room else "")


class _Listing:
    """Takes parts for as long as they fit, and notes what has been shown."""

    def __init__(
        self, index: Index, message: str, words: Sequence[Word], room: int, seen: Seen | None
    ) -> None:
        self._index, self._words, self._room = index, words, room
        self._may_mix = seen is not None
        self.seen, self.outside = seen or Seen(), OutsideText(index.store, index.vault)
        self.parts: list[str] = []
        self.is_outside = False
        self._known = _as_typed(f"{without_headers(self.seen.text)}\n{message}")

    def is_known(self, entry: str) -> bool:
        """Whether an entry is the message itself, or an earlier one of the conversation."""
        return _as_typed(entry[:200]) in self._known

    def add(self, part: str, is_outside: bool = False) -> bool:
        size = len(part.encode()) + 1
        if size > self._room or (is_outside and not self._may_mix):
            return False
        self._room -= size
        self.is_outside |= is_outside
        self.parts.append(part)
        return True

    def add_cards(self, cards: Sequence[Card]) -> None:
        for card in cards:
            shown, text, lines = self._view(card.path)
            near = card.near and f' near="{card.near}"'
            body = text and "\n" + re.sub(r"<(?=/?note\b)", "&lt;", text) + "\n"
            part = f'<note path="{card.path}"{near} shown="{shown}">{body}</note>'
            if self.add(part, self.outside.is_in_shown(card.path)):
                self.seen.add(card.path, lines)
            else:
                self.name_card(card)

    def name_card(self, card: Card) -> None:
        near = card.near and f' (near "{card.near}")'
        about = card.description and f": {clipped(card.description, DESCRIPTION_MAX_CHARS)}"
        # A weak match is not worth a mixed conversation.
        if not self.outside.is_in_shown(card.path):
            self.add(f"- {card.path}{near}{about}")
        elif not self.outside.is_in_name(card.path):
            self.add(f"- {card.path}{near}")

    def add_day(self, day: date, passages: Sequence[Passage]) -> None:
        """Add a day's entries, those that match first, and say how many had no room."""
        new = [each for each in passages if not self.is_known(each.text)]
        own = [each for each in new if not self.outside.is_in_shown(*each)]
        each_room = max(DAY_MAX_BYTES // max(len(own), 1), LINE_MAX_CHARS)
        end, left_out = self._room - DAY_MAX_BYTES, len(new)
        for passage in sorted(own, key=lambda each: -hits(each.text, self._words)):
            if self._room > end and self.add_entry(passage, each_room):
                left_out -= 1
        if left_out:
            self.add(f"The note of {day} has {left_out} more.")

    def add_entry(self, entry: Passage, room: int = LINE_MAX_CHARS) -> bool:
        """Add an entry, and return whether the conversation has it now."""
        line = f"- {entry.path}#{entry.heading}: {around(one_line(entry.text), self._words, room)}"
        if line not in (before := self.seen.lines.get(entry.path, [])):
            if not self.add(line, self.outside.is_in_shown(*entry)):
                return False
            self.seen.add(entry.path, [*before, line])
        return True

    def _view(self, path: str) -> tuple[str, str, list[str]]:
        """Return how much of a card is shown, that text, and all its lines that are then seen."""
        note = self._index.vault.peek(path).strip()
        text = without_quotations(note).strip()
        lines = text.split("\n")
        if len(text) > CARD_MAX_CHARS:
            view, shown = excerpt(text, self._words, EXCERPT_MAX_CHARS), "in part"
        else:
            view, shown = lines, "whole" if text == note else "in part"
        is_in_brief = f'<note path="{path}">\n{note}\n</note>' in self.seen.text
        if (before := self.seen.lines.get(path, lines if is_in_brief else None)) is None:
            return shown, "\n".join(view), view
        gone = [line for line in (Counter(before) - Counter(lines)).elements() if _is_whole(line)]
        new = [line for line in (Counter(view) - Counter(before)).elements() if line.strip(GAP)]
        changes = [f"Gone: {line}" for line in gone] + [f"New: {line}" for line in new]
        if len("".join(changes)) > len("".join(view)):
            return shown, "\n".join(view), view
        now = [*(Counter(before) - Counter(gone)).elements(), *new]
        shown = "above" if shown == "whole" else "in part above"
        if changes:
            shown += ", but for this"
        return shown, "\n".join(changes), now


def _is_whole(line: str) -> bool:
    return bool(line) and line == line.strip(GAP)


def _as_typed(text: str) -> str:
    """Return text in a form that is the same for a message and for its entry."""
    return one_line(typable(without_quotations(text)).replace("\\", ""))
