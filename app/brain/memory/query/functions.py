"""What a query's SQL has beyond SQLite's own: case in every script, words, patterns and amounts."""

import re
import sqlite3
import unicodedata
from collections.abc import Callable
from contextlib import closing
from functools import lru_cache, partial

from brain.memory.query.amounts import Average, Sum, Value, number
from brain.vault.names import fold

# A join may try each of many names on each of many texts.
remembered = lru_cache(maxsize=4096)


def add_to(db: sqlite3.Connection, uri: str) -> set[str]:
    """Add the functions. Returns the set that will hold the texts which a sum had to interpret."""
    functions: list[tuple[str, int, Callable[..., Value]]] = [
        ("lower", 1, lambda text: None if text is None else _text(text).replace("İ", "i").lower()),
        ("upper", 1, lambda text: None if text is None else _text(text).upper()),
        ("like", 2, like),
        ("like", 3, like),
        ("regexp", 2, regexp),
        ("extract", 2, extract),
        ("number", 1, number),
        ("matches", 2, matches),
        ("note_matches", 2, partial(_is_among, remembered(partial(_notes_with, uri)))),
    ]
    for name, count, function in functions:
        db.create_function(name, count, function, deterministic=True)
    db.create_collation("FOLDED", _compare)
    db.create_collation("NOCASE", _compare_names)
    doubts: set[str] = set()
    for name, aggregate in {"sum": Sum, "avg": Average}.items():
        db.create_window_function(name, 1, partial(aggregate, doubts))
    return doubts


def folded(text: str) -> str:
    """Return text as people match it: with no case, and no dots on i or ё."""
    return text.lower() if text.isascii() else _folded(text)


@remembered
def _folded(text: str) -> str:
    text = unicodedata.normalize("NFC", text).replace("İ", "i").casefold()
    return text.replace("ı", "i").replace("ё", "е")


def like(pattern: Value, text: Value, escape: Value = "") -> bool | None:
    if pattern is None or text is None:
        return None
    return bool(_like(pattern, escape)(folded(_text(text))))


def regexp(pattern: Value, text: Value) -> bool | None:
    if pattern is None or text is None:
        return None
    return _regex(pattern).search(text if type(text) is str else _text(text)) is not None


def extract(text: Value, pattern: Value) -> str | None:
    """Return the first match of a pattern or, if it has groups, the first of them that matched."""
    found = None if None in (pattern, text) else _regex(pattern).search(_text(text))
    return found and next(filter(None, found.groups() or [found[0]]), None)


def matches(text: Value, words: Value) -> bool | None:
    return None if None in (text, words) else _matcher(_text(words))(_text(text))


@remembered
def _matcher(words: str) -> Callable[[str], bool]:
    from brain.memory.query.words import matcher

    return matcher(words)


def _notes_with(uri: str, words: Value) -> set[str]:
    from brain.memory.query.words import notes_with

    with closing(sqlite3.connect(f"{uri}?mode=ro", uri=True)) as db:
        return notes_with(db, _text(words))


def _is_among(find: Callable[[Value], set[str]], path: Value, words: Value) -> bool:
    return path in find(words)


@remembered
def _like(pattern: Value, escape: Value) -> Callable[[str], object]:
    """Return a test for a LIKE pattern. It takes each `%` only as far as it must, once."""
    mark = re.escape(folded(_text(escape)))
    pieces = [""]
    for sign in re.findall(f"{mark}.|." if mark else ".", folded(_text(pattern)), re.DOTALL):
        if sign == "%":
            pieces.append("")
        else:
            pieces[-1] += "." if sign == "_" else re.escape(sign[-1])
    first, *rest = pieces
    if len(rest) == 2 and not first and not rest[1]:
        return re.compile(rest[0], re.DOTALL).search
    between = "".join(f"(?>.*?{piece})" for piece in rest[:-1])
    return re.compile(first + between + (f".*{rest[-1]}" if rest else ""), re.DOTALL).fullmatch


@remembered
def _regex(pattern: Value) -> re.Pattern[str]:
    return re.compile(_text(pattern), re.IGNORECASE | re.MULTILINE)


def _text(value: Value) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _compare(one: str, other: str) -> int:
    one, other = folded(one), folded(other)
    return -1 if one < other else one > other


def _compare_names(one: str, other: str) -> int:
    """Compare as `names.fold` does. The index is sorted by what that returns."""
    if one == other:
        return 0
    one, other = fold(one), fold(other)
    return -1 if one < other else one > other
