"""Cuts an edit down to the passages that it changed, and reverses it from those.

So the journal grows with the size of an edit, and not with that of the note.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel

from brain.vault.diff.fingerprint import digest_of
from brain.vault.markdown.merge import merge, shared_start

# Whole lines within this many bytes of a change are kept with it, to find the place again.
CONTEXT_BYTES = 1000
# Of a longer line only a part is kept, and its edit can be undone only while the note is unchanged.
LINE_BYTES = 8000
PROBE_BYTES = 64


class Excerpts(BaseModel, frozen=True, defer_build=True):
    """Says where the passages of an edit lie. The journal holds their text, joined."""

    # For each passage: its offset in the edited note, and its length after and before the edit.
    spans: list[tuple[int, int, int]]
    base: str  # The digest of the note before the edit.
    repeated: list[str]  # Added lines that the note already had, outside the passages.

    def restore(self, before: bytes, note: bytes) -> bytes:
        """Return the note as it was before the edit, given it just as the edit left it."""
        pieces, done, taken = [], 0, 0
        for start, new, old in self.spans:
            pieces += [note[done:start], before[taken : taken + old]]
            done, taken = start + new, taken + old
        return b"".join(pieces) + note[done:]

    def are_distinct_in(self, before: bytes, after: bytes, note: bytes) -> bool:
        """Return whether no other part of a changed note could be taken for a passage."""
        added = set(after.splitlines()).difference(before.splitlines())
        known, present, taken = Counter(after.splitlines()), Counter(note.splitlines()), 0
        for _, length, _ in self.spans:
            passage, taken = after[taken : taken + length], taken + length
            lines = (line for line in passage.splitlines() if line in added and line.strip())
            copies = note.count(passage)
            if copies > 1 or (not copies and any(present[line] > known[line] for line in lines)):
                return False
        return True


class _Region(NamedTuple):
    """A span of both versions: `before[old_start:old_end]` became `after[start:end]`."""

    old_start: int
    old_end: int
    start: int
    end: int


def cut(before: bytes, after: bytes) -> tuple[bytes, bytes, Excerpts | None]:
    """Return the changed passages of both versions, and their places. A short note stays whole."""
    if len(after) <= CONTEXT_BYTES:
        return before, after, None
    passages: list[_Region] = []
    for change in _changes(before, after, _Region(0, len(before), 0, len(after))):
        start, end = _context_start(after, change.start), _context_end(after, change.end)
        old_start = change.old_start - change.start + start
        old_end = change.old_end + end - change.end
        if passages and start <= passages[-1].end:
            old_start, _, start, _ = passages.pop()
        passages.append(_Region(old_start, old_end, start, end))
    old = b"".join(before[p.old_start : p.old_end] for p in passages)
    new = b"".join(after[p.start : p.end] for p in passages)
    if len(after) - len(new) <= CONTEXT_BYTES:
        return before, after, None
    added = _lines(new) - _lines(old)
    excerpts = Excerpts(
        spans=[(p.start, p.end - p.start, p.old_end - p.old_start) for p in passages],
        base=digest_of(before),
        repeated=sorted(added & _lines(before)),
    )
    return old, new, excerpts


def merged_back(before: bytes, after: bytes, note: bytes) -> bytes | None:
    """Take an edit out of a note that has changed since; return None if the two overlap."""
    base, ours, theirs = (text.decode(errors="surrogateescape") for text in (after, before, note))
    merged = merge(base, ours, theirs)
    return None if merged is None else merged.encode(errors="surrogateescape")


def _changes(before: bytes, after: bytes, region: _Region) -> Iterator[_Region]:
    """Yield the regions that differ, by splitting again and again at text that both sides have."""
    old, new = before[region.old_start : region.old_end], after[region.start : region.end]
    head = shared_start(old, new)
    tail = shared_start(old[head:][::-1], new[head:][::-1])
    old_start, old_end = region.old_start + head, region.old_end - tail
    start, end = region.start + head, region.end - tail
    old_size, size = old_end - old_start, end - start
    for eighths in (4, 3, 5, 2, 6) if min(old_size, size) > 2 * CONTEXT_BYTES else ():
        offset = old_size * eighths // 8
        probe = before[old_start + offset : old_start + offset + PROBE_BYTES]
        if (at := _nearest(after, probe, start + offset, start, end)) is not None:
            yield from _changes(before, after, _Region(old_start, old_start + offset, start, at))
            yield from _changes(before, after, _Region(old_start + offset, old_end, at, end))
            return
    if old_size or size:
        yield _Region(old_start, old_end, start, end)


def _nearest(text: bytes, probe: bytes, near: int, start: int, end: int) -> int | None:
    """Return the place of the copy of `probe` in `text[start:end]` that is closest to `near`."""
    places = text.find(probe, near, end), text.rfind(probe, start, min(near + len(probe), end))
    return min((at for at in places if at >= 0), key=lambda at: abs(at - near), default=None)


def _context_start(text: bytes, at: int) -> int:
    line = text.rfind(b"\n", 0, at) + 1
    if at - line > LINE_BYTES:
        return at - CONTEXT_BYTES
    return text.index(b"\n", line - CONTEXT_BYTES) + 1 if line > CONTEXT_BYTES else 0


def _context_end(text: bytes, at: int) -> int:
    line = text.find(b"\n", at) + 1 or len(text)
    if line - at > LINE_BYTES:
        return at + CONTEXT_BYTES
    limit = line + CONTEXT_BYTES
    return text.rindex(b"\n", 0, limit) + 1 if limit < len(text) else len(text)


def _lines(text: bytes) -> set[str]:
    return set(map(str.strip, text.decode("utf-8-sig", errors="replace").splitlines()))
