"""What becomes of a file that both sides changed, as a function of its three versions."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from brain.vault.markdown import daily, frontmatter
from brain.vault.markdown.merge import merge

MAX_BYTES = 2 * 2**20


class Joined(NamedTuple):
    content: bytes
    copy: bool = False  # Our version needs a file of its own.
    doubled: bool = False  # A passage now stands twice, in each side's wording.


def join(path: str, base: bytes | None, ours: bytes, theirs: bytes, *, is_daily: bool) -> Joined:
    """Where the two cannot be one, theirs keeps the name: it is what the owner typed."""
    apart = Joined(theirs, copy=True)
    # Two changes to JSON can each be sound and break it together, so only notes are merged.
    if not path.lower().endswith(".md") or max(len(ours), len(theirs)) > MAX_BYTES:
        return apart
    try:
        old, mine, other = ((text or b"").decode() for text in (base, ours, theirs))
    except UnicodeDecodeError:
        return apart
    # An editor that rewrote every line ending has changed no line.
    newline = frontmatter.newline_of(other)
    old, mine, other = (text.replace("\r\n", "\n") for text in (old, mine, other))
    if is_daily:
        joined = _days(old, mine, other, began_apart=base is None)
    elif base is None and mine and other and mine != other:
        return apart
    else:
        merged = merge(old, other, mine)
        joined = Joined(merged.encode()) if merged and _sound(merged, mine, other) else apart
    if joined is apart:
        return apart
    return joined._replace(content=joined.content.replace(b"\n", newline.encode()))


def _sound(merged: str, *sides: str) -> bool:
    """Lines that merge can still make properties that Obsidian cannot read."""
    return _has_good_properties(merged) or not all(map(_has_good_properties, sides))


def _has_good_properties(note: str) -> bool:
    try:
        frontmatter.properties(note)
    except frontmatter.InvalidFrontmatter:
        return False
    names = re.findall(r"^([^\s#-][^:\n]*):", frontmatter.split(note)[0], re.MULTILINE)
    return len(names) == len(set(names))


def _days(old: str, mine: str, other: str, *, began_apart: bool) -> Joined:
    """Each entry stands once, whole and in order of time, under what the owner typed above them."""
    (old_head, olds), (my_head, mines), (other_head, others) = map(_blocks, (old, mine, other))
    # The properties stay first, so they are merged apart from the text below them.
    tops, intros = zip(*map(_top, (old_head, my_head, other_head)), strict=True)
    top = merge(tops[0], tops[2], tops[1]) if tops[0] or not all(tops[1:]) else None
    top = tops[1] if tops[1] == tops[2] else top
    apart = top is None or not _sound(top, *tops[1:])
    intro = None if began_apart else merge(intros[0], intros[2], intros[1])
    doubled = intro is None and not began_apart
    head = (tops[2] if apart else top or "") + (_both(*intros[:0:-1]) if intro is None else intro)

    dropped = (Counter(olds) - Counter(mines)) | (Counter(olds) - Counter(others))
    kept = list(((Counter(others) | Counter(mines)) - dropped).elements())
    for before in (Counter(olds) - Counter(mines)) & (Counter(olds) - Counter(others)):
        # Both sides changed this entry. Usually one has only typed on below it.
        heirs = [_heir(before, olds, side) for side in (others, mines)]
        if heirs[0] in kept and heirs[1] in kept and heirs[0] != heirs[1]:
            if merged := merge(before, heirs[0], heirs[1]):
                kept.remove(heirs[1])
                kept[kept.index(heirs[0])] = merged.rstrip("\n")
            else:
                doubled = True
    kept.sort(key=lambda block: block[:8])
    head = head.rstrip("\n") + "\n" if head.strip() else ""
    return Joined((head + "".join(f"\n{block}\n" for block in kept)).encode(), apart, doubled)


def _heir(before: str, olds: list[str], side: list[str]) -> str:
    """What this side made of an entry: the most similar new one under the same heading."""
    heading = before.partition("\n")[0]
    new = [block for block in side if block.startswith(heading) and block not in olds]
    lines = set(before.splitlines())
    return max(new, key=lambda block: len(lines & set(block.splitlines())), default="")


def _blocks(note: str) -> tuple[str, list[str]]:
    """The text before the first entry, and each entry with its heading."""
    head, blocks = daily.blocks(note)
    return head.rstrip("\n") + "\n" if head.strip() else "", [b.rstrip("\n") for b in blocks]


def _top(head: str) -> tuple[str, str]:
    body = frontmatter.split(head)[1]
    return head[: len(head) - len(body)], body


def _both(first: str, second: str) -> str:
    """Every line of the two, and what they share only once."""

    def lines() -> Iterator[str]:
        one, other = first.splitlines(keepends=True), second.splitlines(keepends=True)
        for tag, start, end, other_start, other_end in SequenceMatcher(
            a=one, b=other
        ).get_opcodes():
            yield from one[start:end]
            if tag != "equal":
                yield from other[other_start:other_end]

    return "".join(lines())
