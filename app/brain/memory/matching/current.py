"""Picks the cards that matter now: those in use, and above all those that others lean on."""

import json
import re
from collections import Counter
from sqlite3 import Row

from brain.memory import usage
from brain.memory.conventions.card_types import Conventions
from brain.memory.conventions.kinds import CardKind
from brain.memory.decay import Tier
from brain.memory.graph import lines
from brain.memory.index.columns import AMONG
from brain.memory.index.database import Index
from brain.memory.matching.notes import FINISHED, is_card
from brain.vault.layout import MEMORY, is_standing

LATEST, MOST_USED, MAX_LINKS = 1000, 200, 3
# A card's weight is its relevance, times 1 plus these. An idea is found by its words, but a person
# or a project is often meant without being named.
SUBJECT, OPEN_TASK, LINK = 1, 0.5, 0.4
# Lists and close people are meant long after their cards last changed, so they fade by half only.
LASTING, FORGOTTEN = 2.5, 0.1
_OWN = re.compile(r"(my|our|мо[йяи]|наш[аи]?|benim|bizim|mening|bizning)\b", re.IGNORECASE)


def current_cards(index: Index) -> list[Row]:
    """Return the unfinished cards, the most wanted first. The index is not refreshed."""

    def rows(sql: str, values: list[str]) -> list[Row]:
        return index.rows(sql, json.dumps(values), refresh=False)

    notes = rows(
        f"SELECT stem, folder, description, status, plain_type, tags, digest, {usage.COLUMNS},"
        # A clipped page says where it is from, and its name and description are a stranger's.
        " coalesce(json_extract(properties, '$.source'), json_extract(properties, '$.url'), '')"
        f" LIKE '%http%' AS is_clipped FROM notes WHERE +kind = 'note' AND (path {AMONG} OR id IN"
        f" (SELECT id FROM notes WHERE kind = 'note' ORDER BY modified DESC LIMIT {LATEST}))",
        usage.most_used(index.store, MOST_USED),
    )
    conventions = Conventions(index)
    subjects = set[str]().union(
        *map(conventions.cards, (CardKind.CONTACT, CardKind.PROJECT, CardKind.CRM))
    )
    notes = [n for n in notes if is_card(n) and n["status"] not in FINISHED]
    # The `url` of a person or a project is a home page, unless a description came with it.
    notes = [
        n for n in notes if not n["is_clipped"] or (n["path"] in subjects and not n["description"])
    ]
    ranks = usage.ranks(index.store, index.vault, notes, index.clock.now())
    links = Counter[str]()
    for source, target in rows(
        f"SELECT DISTINCT path, target FROM links WHERE path {AMONG} AND NOT outside", [*ranks]
    ):
        links[target] += ranks[source].relevance > 0.5
    sql = f"SELECT path FROM tasks WHERE path {AMONG} AND +status = 'open'"
    busy = {path for (path,) in rows(sql, [*ranks])}

    sql = f"SELECT target FROM links WHERE path {AMONG}"
    remembered = {path for (path,) in rows(sql, [MEMORY])}

    def weight(note: Row) -> float:
        path, kind, relevance = note["path"], note["plain_type"], ranks[note["path"]].relevance
        is_subject = path in subjects or kind not in (None, "note")
        is_list = "list" in (kind, *lines(note["tags"])) or (path in busy and not is_subject)
        is_close = path in remembered or (is_subject and _OWN.match(note["description"]))
        if (is_list or is_close) and relevance > FORGOTTEN:
            return (1 + relevance) / 2 * (1 + LASTING)
        if not (is_subject or note["description"] or ranks[path].tier is Tier.ACTIVE):
            return 0  # Its name alone tells no more than a match by words does.
        links_to = LINK * min(links[path], MAX_LINKS)
        return relevance * (1 + SUBJECT * is_subject + OPEN_TASK * (path in busy) + links_to)

    # Those are told in full, or are the goals.
    others = (note for note in notes if not (note["core"] or is_standing(note["path"])))
    return sorted(filter(weight, others), key=lambda note: (-weight(note), note["path"]))
