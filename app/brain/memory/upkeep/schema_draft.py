"""Drafts a schema from the cards that a vault already has."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from sqlite3 import Row

from brain.memory.conventions.card_types import Conventions
from brain.memory.conventions.kinds import CardKind
from brain.memory.graph import Graph, properties_of
from brain.memory.index.columns import BOOKKEEPING, listed
from brain.memory.index.database import Index
from brain.vault.schema import CardType, Schema, built_in

# A property is required if this share of a type's cards has it.
REQUIRED_SHARE, MIN_CARDS = 0.9, 3
MAX_STATUSES = 12


def draft(index: Index) -> Schema:
    """Draft a schema. Types in the present one keep their descriptions and half-lives."""
    present, cards, notes = Schema.readable(index.vault), defaultdict(list), Graph.of(index).notes
    conventions = Conventions(index)
    learnt = set[str]().union(
        *(conventions.cards(kind) for kind in CardKind if kind in conventions.own)
    )
    for path, note in notes.items():
        # A link, as in `type: "[[Parks]]"`, names a subject.
        is_typed = path not in learnt and not note["type"].startswith("[[")
        if is_typed and (kind := present.type_of(note["type"])) not in ("", "moc"):
            cards[kind].append(note)
    known = built_in().types | present.types
    types = {kind: _card_type(notes, known.get(kind)) for kind, notes in sorted(cards.items())}
    return Schema(
        types=(types | conventions.own) or built_in().types,
        type_aliases=present.type_aliases,
        half_life_days=built_in().half_life_days | present.half_life_days,
    )


def _card_type(notes: Sequence[Row], known: CardType | None) -> CardType:
    cards = [properties_of(note) for note in notes]
    folders = Counter(note["path"].rpartition("/")[0] for note in notes)
    names = Counter(name for card in cards for name in card if name not in {"type", *BOOKKEEPING})
    statuses = Counter(status for card in cards for status in listed(card.get("status")))
    return CardType(
        description=known.description if known else "",
        folder=folders.most_common(1)[0][0],
        required=[
            name
            for name, count in names.items()
            if count >= max(REQUIRED_SHARE * len(cards), MIN_CARDS)
        ],
        status=[name for name, _ in statuses.most_common()]
        if len(statuses) <= MAX_STATUSES
        else [],
    )
