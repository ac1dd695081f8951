"""Tells a new session where each type of card goes, and what it has."""

import json
from collections import defaultdict

from brain.memory.conventions.card_types import Conventions
from brain.memory.conventions.learning import OWN_FOLDER, TOP, WORD
from brain.vault.obsidian.bases import Place
from brain.vault.schema import CardType

OTHERS_MAX_CHARS = 150
_OWN_WAYS = (
    "These are the vault's own ways, and override the sample card: add a description, but no other"
    " type, tags or status. Pass a `template` to write_note, which fills it in. Save the owner's"
    ' corrections in schema.json: {"ways":{"contact":{"folder":…,"properties":{…},"template":…}}}'
)


def card_types(conventions: Conventions) -> str:
    lines = [
        f"- {name}: {card.description} ({_facts(card)})" for name, card in conventions.types.items()
    ]
    if not conventions.are_ours:
        lines += filter(None, [_others(conventions), _OWN_WAYS])
    return "\n".join(lines)


def _facts(card: CardType) -> str:
    folder = card.folder.replace(OWN_FOLDER, "<its name>")
    facts = {
        "folder": "the top" if folder == TOP else folder,
        "named": card.naming,
        "must have": card.properties and json.dumps(card.properties, ensure_ascii=False),
        "template": card.template,
        "may have": ", ".join(card.fields),
        "needs": ", ".join(card.required),
        "status": "|".join(card.status),
    }
    return "; ".join(f"{label}: {value}" for label, value in facts.items() if value)


def _others(conventions: Conventions) -> str:
    """Name what the other Bases select by, so that a book or a recipe shows in its own too."""
    values = defaultdict(list)
    for mark in conventions.other_marks:
        if WORD.fullmatch(mark.value) and WORD.fullmatch(mark.key or "-"):
            key = {Place.TAG: "tags", Place.FOLDER: "folder"}.get(mark.place, mark.key)
            values[key].append(mark.value)
    keys = sorted(values, key=lambda key: -len(values[key]))
    text = "; ".join(f"{key} {','.join(values[key])}" for key in keys)
    if len(text) > OTHERS_MAX_CHARS:
        text = text[:OTHERS_MAX_CHARS].rpartition(",")[0] + ",…"
    return text and f"Other Bases select by {text}"
