"""Tells a new session which properties, values and tags the vault uses, so that it can query."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from sqlite3 import Connection

from brain.agent.prompts.outside_text import OutsideText
from brain.memory.index.columns import BOOKKEEPING
from brain.memory.index.database import Index
from brain.memory.index.records import TAG_KEYS

MAX_BYTES, TAGS_MAX_BYTES, VALUES_MAX_BYTES = 1200, 180, 200
# A new conversation waits for no more indexing than this.
INDEXING_MAX_BYTES = 1_000_000
# A longer one could be a sentence, and a sentence could pass for an instruction.
WORD_MAX_CHARS = 24
_KNOWN = {*TAG_KEYS, *BOOKKEEPING, "description", "title", "aliases", "alias"} - {"date"}
_OWN = "NOT outside AND path NOT IN (SELECT value FROM json_each(?))"
_SHAPES = {
    "number": "typeof(value) != 'text'",
    "date": "value GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-*'",
    "--MM-DD": "value GLOB '--[0-9][0-9]-[0-9][0-9]'",
    "[[link]]": "value GLOB '[[][[]*'",
    "text": "1",
}
_SHAPE = " ".join(f"WHEN {test} THEN '{shape}'" for shape, test in _SHAPES.items())
# A value that is no short text counts only for its shape.
_WORD = f"length(value) <= {WORD_MAX_CHARS + len('[[]]')} AND value NOT GLOB '[-0-9]*'"
_PLAIN = re.compile(rf"(\[\[)?[\w ./-]{{1,{WORD_MAX_CHARS}}}(\]\])?")
# A value's shape, and the value itself if it is a short text.
Use = tuple[str, str]


def most_used(index: Index) -> str:
    """Return the commonest properties and tags in the owner's own notes, as far as indexed."""
    index.refresh_quickly(INDEXING_MAX_BYTES, patient=True)
    outside = [json.dumps(list(OutsideText(index.store, index.vault).notes(or_mixed=True)))]

    def read(db: Connection) -> tuple[dict[str, Counter[Use]], list[str]]:
        keys: dict[str, Counter[Use]] = defaultdict(Counter)
        for key, shape, word, count in db.execute(
            f"SELECT key, CASE {_SHAPE} END, iif({_WORD}, value, ''), count(*)"
            f" FROM properties NOT INDEXED WHERE key NOT IN ({', '.join(map(repr, _KNOWN))})"
            f" AND {_OWN} GROUP BY 1, 2, 3",
            outside,
        ):
            keys[key][shape, word] = count
        tags = f"SELECT tag FROM tags WHERE {_OWN} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 30"
        return keys, [tag for (tag,) in db.execute(tags, outside)]

    keys, tags = index.read(read, refresh=False)
    names = sorted(filter(_PLAIN.fullmatch, keys), key=lambda key: -keys[key].total())
    told = (f"{_quoted(name)}: {_values(keys[name])}" for name in names)
    parts = {
        "Properties": _fitting(told, "; ", MAX_BYTES),
        "Tags": _fitting(map(_quoted, filter(_PLAIN.fullmatch, tags)), " ", TAGS_MAX_BYTES),
    }
    lines = [f"{title}: {text}" for title, text in parts.items() if text]
    if any(shape == "[[link]]" for key in ("type", "status") for shape, _ in keys.get(key, ())):
        lines.append("In `notes`, type and status lack the [[ ]].")
    return "\n".join(lines)


def _values(uses: Counter[Use]) -> str:
    """Name a property's usual values or, if they seldom repeat, their shapes."""
    common = uses.most_common()
    repeated = sum(count for (_, word), count in common[:20] if word and count > 1)
    words = [word for (_, word), _ in common[:50] if _PLAIN.fullmatch(word)]
    if words and 2 * repeated >= uses.total():
        return _fitting(map(_quoted, words), "|", VALUES_MAX_BYTES)
    return " or ".join(dict.fromkeys(shape for (shape, _), _ in common))


def _quoted(text: str) -> str:
    return f"'{text}'"


def _fitting(items: Iterable[str], between: str, room: int) -> str:
    """Join as many of the items as fit, and show that there are more."""
    kept = []
    for item in items:
        room -= len(f"{item}{between}".encode())
        kept.append(item if room >= 0 else "…")
        if room < 0:
            break
    return between.join(kept)
