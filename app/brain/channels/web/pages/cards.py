"""People, projects and deals as tables. Their columns are the properties that cards share."""

import json
import re
from collections import Counter
from functools import partial
from typing import NamedTuple

from starlette.responses import Response

from brain.channels.web.pages.common import Paging, given, remembered, render
from brain.channels.web.visit import Visit
from brain.memory.conventions.card_types import Conventions
from brain.memory.conventions.kinds import KEYS, CardKind
from brain.memory.index.columns import listed
from brain.memory.index.database import Index
from brain.text.wikilinks import with_link_words
from brain.vault.names import fold

KINDS = {"/people": CardKind.CONTACT, "/projects": CardKind.PROJECT, "/deals": CardKind.CRM}
PAGE_CARDS, MAX_PROPERTIES, MAX_STATUSES = 50, 4, 8
RAREST = 20  # A property has a column if one card in so many has it.
# A property's column is named with a dot before its key, so it is none of these.
NAME, STATUS, TASKS, CHANGED = "name", "status", "tasks", "changed"
_NO_COLUMN = {*KEYS, "status", "description", "title", "name", "tags", "aliases", "cssclasses"}
_NO_COLUMN |= {"tier", "relevance", "last_accessed", "access_count", "created", "updated"}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_CARDS = """
SELECT path, stem, description, status, modified, properties, outline,
    (SELECT count(*) FROM tasks WHERE tasks.path = notes.path AND +tasks.status = 'open')
FROM notes WHERE path IN (SELECT value FROM json_each(?))"""


class Card(NamedTuple):
    path: str
    name: str
    description: str
    status: str | None
    changed: float
    properties: str  # JSON, which is read only for the cells that are wanted.
    outline: str  # The same for the many cards that have the same keys.
    tasks: int

    def cell(self, column: str) -> str:
        if not column.startswith("."):
            return str(getattr(self, column) or "")
        return with_link_words(", ".join(listed(json.loads(self.properties).get(column[1:], ""))))


def show(visit: Visit) -> Response:
    index, kind = visit.home.index, KINDS[visit.request.scope["path"]]
    cards, columns = remembered(index, kind, partial(_cards, index, kind))
    statuses = Counter(card.status for card in cards if card.status).most_common(MAX_STATUSES)
    status, total = given(visit, "status"), len(cards)
    if (sort := given(visit, "sort")).removeprefix("-") not in (NAME, *columns):
        sort = f"-{CHANGED}"
    cards = _sorted([card for card in cards if status in ("", card.status)], sort)
    paging = Paging.of(visit, PAGE_CARDS, len(cards))
    return render(
        visit,
        "cards.html",
        kind=kind,
        cards=paging.cut(cards),
        columns=columns,
        sort=sort,
        wanted=status,
        statuses=statuses,
        total=total,
        paging=paging,
        day_of=lambda instant: index.clock.local(instant).date(),
    )


def _cards(index: Index, kind: CardKind) -> tuple[list[Card], list[str]]:
    """Return the cards of a kind, and the columns that tell something about them."""
    rows = index.rows(_CARDS, json.dumps(sorted(Conventions(index).cards(kind))), refresh=False)
    cards, keys = list(map(Card._make, rows)), Counter[str]()
    samples = {card.outline: card for card in reversed(cards)}
    for outline, count in Counter(card.outline for card in cards).items():
        keys.update(dict.fromkeys(json.loads(samples[outline].properties), count))
    shared = (key for key, count in keys.most_common() if count * RAREST >= len(cards))
    common = [f".{key}" for key in shared if key.lower() not in _NO_COLUMN]
    columns = [STATUS, *common[:MAX_PROPERTIES], TASKS, CHANGED]
    return cards, [column for column in columns if any(card.cell(column) for card in cards)]


def _sorted(cards: list[Card], sort: str) -> list[Card]:
    """Sort by a column, downwards after a `-`. Numbers go by size, and empty cells come last."""
    if sort.removeprefix("-") == CHANGED:
        return sorted(cards, key=lambda card: card.changed, reverse=sort.startswith("-"))
    cells = {card.path: card.cell(sort.removeprefix("-")) for card in cards}

    def key(card: Card) -> tuple[bool, float | str]:
        cell = cells[card.path]
        return (False, float(cell)) if _NUMBER.fullmatch(cell) else (True, fold(cell))

    filled = sorted((c for c in cards if cells[c.path]), key=key, reverse=sort.startswith("-"))
    return filled + [card for card in cards if not cells[card.path]]
