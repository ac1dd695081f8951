"""Decides what becomes of a file that both sides changed, as a function of its three versions."""

import re
from bisect import bisect_right
from collections import Counter
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from brain.vault.errors import InvalidFrontmatter
from brain.vault.markdown import daily, frontmatter, parse
from brain.vault.markdown.merge import merge
from brain.vault.names import is_note

MAX_BYTES = 2 * 2**20
BOM = "\ufeff"
# Names an entry on both sides: its place in the base or, for a new one, its text and occurrence.
_Key = int | tuple[str, int]


class Joined(NamedTuple):
    content: bytes
    copy: bool = False  # Our version needs a file of its own.
    doubled: bool = False  # A passage now stands twice, in each side's wording.


def join(
    path: str, base: bytes | None, ours: bytes, theirs: bytes, *, template: str | None
) -> Joined:
    """Merge two versions. Where they cannot be one, theirs keeps the name: the owner typed it.

    `template` is what a daily note starts as, which may be nothing. It is None for other files.
    """
    apart = Joined(theirs, copy=True)
    # Two changes to JSON can each be sound and break it together, so only notes are merged.
    if not is_note(path) or max(len(ours), len(theirs)) > MAX_BYTES:
        return apart
    try:
        old, mine, other = (_normalised((text or b"").decode()) for text in (base, ours, theirs))
    except UnicodeDecodeError:
        return apart
    if template is not None:
        if base is None and _began_from(template := _normalised(template), mine, other):
            old = template
        text, copy, doubled = _join_daily(old, mine, other)
    elif base is None and mine and other and mine != other:
        return apart
    elif (merged := merge(old, other, mine)) and _is_sound(merged, mine, other):
        text, copy, doubled = merged, False, False
    else:
        return apart
    mark = BOM if theirs.startswith(BOM.encode()) else ""
    text = mark + text.replace("\n", frontmatter.newline_of(theirs.decode()))
    return Joined(text.encode(), copy, doubled)


def _normalised(note: str) -> str:
    """Drop the byte order mark and CRs: an editor that rewrote only those has changed no line."""
    return note.removeprefix(BOM).replace("\r\n", "\n")


def _is_sound(merged: str, *sides: str) -> bool:
    """Return whether Obsidian can read the merged properties, if it could read each side's."""
    return _has_valid_properties(merged) or not all(map(_has_valid_properties, sides))


def _has_valid_properties(note: str) -> bool:
    try:
        frontmatter.properties(note)
    except InvalidFrontmatter:
        return False
    names = re.findall(r"^([^\s#-][^:\n]*):", frontmatter.split(note)[0], re.MULTILINE)
    return len(names) == len(set(names))


def _began_from(template: str, *notes: str) -> bool:
    """Return whether each note shows a trace of the template: a line that starts as one of its own.

    Otherwise a note that never had the template's lines would seem to have removed them.
    """
    lines = (line.partition("<%")[0].strip() for line in template.splitlines())
    traces = tuple(line for line in lines if re.search(r"\w", line))
    return not traces or all(
        any(line.strip().startswith(traces) for line in note.splitlines()) for note in notes
    )


def _join_daily(old: str, mine: str, other: str) -> tuple[str, bool, bool]:
    """Join a daily note. Return its text, whether ours needs a copy, and whether lines doubled."""
    if daily.append(old, "") == old and len(daily.entries(mine)) > len(daily.entries(old)):
        # Code or a comment that they have left open would swallow our new entries.
        other = daily.append(other, "")
    heads, entries = zip(*map(_split_entries, (old, mine, other)), strict=True)
    # The properties stay first, so they are merged apart from the text below them.
    (old_top, my_top, other_top), intros = zip(*map(_split_properties, heads), strict=True)
    top = merge(old_top, other_top, my_top) if old_top else _union(other_top, my_top)
    if copy := top is None or not _is_sound(top, my_top, other_top):
        top = other_top
    old_intro, my_intro, other_intro = intros
    intro = merge(old_intro, other_intro, my_intro) if old_intro else None
    blocks, doubled = _join_entries(*entries)
    if intro is None:
        intro, doubled = _union(other_intro, my_intro), doubled or bool(old_intro)
    return f"{top}{intro}{''.join(blocks)}", copy, doubled


def _join_entries(olds: list[str], mines: list[str], others: list[str]) -> tuple[list[str], bool]:
    """Return each entry once, and whether one of them has to stand in both wordings."""
    mine, other = _identify(olds, mines), _identify(olds, others)
    texts, doubled = dict[_Key, str](), False
    for key in other | mine:
        old = olds[key] if isinstance(key, int) else None
        versions = [side[key] for side in (other, mine) if key in side]
        if old is None:
            texts[key] = versions[0]
        elif changed := [text for text in versions if text.strip() != old.strip()]:
            merged = merge(old, *changed) if len(changed) == 2 else changed[0]
            texts[key], doubled = merged or "".join(changed), doubled or not merged
        elif len(versions) == 2:
            texts[key] = versions[0]
    # If only we have rearranged the entries, our order leads.
    sides = (
        (mine, other) if _is_in_old_order(other) and not _is_in_old_order(mine) else (other, mine)
    )
    first, second = ([key for key in side if key in texts] for side in sides)
    return [texts[key] for key in _interleave(first, second, texts)], doubled


def _identify(olds: list[str], side: list[str]) -> dict[_Key, str]:
    """Key one side's entries. An edited one is the likest new one under an old one's heading."""
    places = {key: place for place, key in enumerate(_occurrences(olds))}
    keys: list[_Key] = [places.pop(key, key) for key in _occurrences(side)]
    new = {n: side[n].strip().split("\n") for n, key in enumerate(keys) if not isinstance(key, int)}
    for (text, _), place in places.items():
        lines = text.split("\n")
        likeness = {n: len({*lines} & {*each}) for n, each in new.items() if each[0] == lines[0]}
        if likeness:
            edited = max(likeness, key=likeness.__getitem__)
            keys[edited] = place
            del new[edited]
    return dict(zip(keys, side, strict=True))


def _occurrences(entries: list[str]) -> list[tuple[str, int]]:
    """Number equal entries, so that each has a key of its own."""
    seen, keys = Counter[str](), []
    for text in map(str.strip, entries):
        seen[text] += 1
        keys.append((text, seen[text]))
    return keys


def _is_in_old_order(side: dict[_Key, str]) -> bool:
    places = [key for key in side if isinstance(key, int)]
    return places == sorted(places)


def _interleave(first: list[_Key], second: list[_Key], texts: dict[_Key, str]) -> list[_Key]:
    """Keep each side's order. Only where both added entries at one place does the time decide."""
    order, place, in_first, in_second = list(first), 0, set(first), set(second)
    times = {key: text.lstrip()[: len("## 09:14")] for key, text in texts.items()}
    for key in second:
        if key in in_first:
            place = order.index(key)
        else:
            added = [times[k] for k in takewhile(lambda k: k not in in_second, order[place:])]
            place += bisect_right(added, times[key]) if added == sorted(added) else len(added)
            order.insert(place, key)
        place += 1
    return order


def _split_entries(note: str) -> tuple[str, list[str]]:
    """Return the text before the first entry, and each entry with the blank lines above it."""
    # What looks like an entry's heading inside code is none.
    head, blocks = daily.blocks(parse.prose(note))
    pieces, start, gap = [], 0, ""
    for size in map(len, (head, *blocks)):
        piece, start = note[start : start + size], start + size
        text = piece.rstrip("\n") + "\n" if piece.strip("\n") else ""
        pieces.append(gap + text)
        gap = piece[len(text) :]
    return pieces[0], pieces[1:]


def _split_properties(head: str) -> tuple[str, str]:
    body = frontmatter.split(head)[1]
    return head[: len(head) - len(body)], body


def _union(first: str, second: str) -> str:
    """Return every line of the two in its order, and what they share only once."""
    one, other = first.splitlines(keepends=True), second.splitlines(keepends=True)
    lines = []
    for tag, start, end, other_start, other_end in SequenceMatcher(a=one, b=other).get_opcodes():
        lines += one[start:end]
        if tag != "equal":
            lines += other[other_start:other_end]
    return "".join(lines)
