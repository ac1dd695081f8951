"""What the pass has not been through: entries, and text typed straight into a daily note."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import groupby
from sqlite3 import Row

from brain.home import Home
from brain.routines.nightly.state import Mark
from brain.store import Store, retry
from brain.store.changesets import turn_changeset
from brain.store.origin import Trust
from brain.store.pruning import KEEP_DAYS
from brain.text import shorten
from brain.vault.authorship import our_lines, tokens_of
from brain.vault.journal import Action, Journal
from brain.vault.markdown import frontmatter

# The journal tells our lines from the owner's, so this stays within its memory.
MAX_DAYS = KEEP_DAYS - 10
# In characters. What is filed already is there only for the summary, the goals and memory.
FILED_MAX_CHARS, ITEM_MAX_CHARS, BLOCK_MAX_CHARS = 1200, 12_000, 4000
# Lines that another bot never got to, by note, and how many such notes a pass takes up.
_OWED, OWED_NOTES = "nightly:owed", 7
_HEADING = re.compile(r"#{1,6}\s")
# As agent-second-brain wrote them: with no quotation marks, and under any kind of heading.
_FORWARD = re.compile(r"## \d\d:\d\d \[forward[] ]|\[переслано")


@dataclass(frozen=True)
class Item:
    mark: Mark
    trust: Trust
    line: str  # As the agent reads it: JSON, so that no text can pass for another item.


def pending(home: Home, first_day: date, today: date) -> list[Item]:
    """The owner's own words first, then outside content; each by day."""
    items = [_entry(home, row) for row in home.store.rows(_ENTRIES, retry.REPORT_AT)]
    days = range(min((today - first_day).days, MAX_DAYS), -1, -1)
    notes = [home.vault.daily_note(today - timedelta(days=back)) for back in days]
    items += [item for note in notes for item in _typed(home, note)]
    items += _owed(home, besides=notes)
    return sorted(items, key=lambda item: (-item.trust, home.vault.day_of(item.mark.note) or today))


def hold(store: Store, marks: list[Mark], until: float) -> None:
    """Keep the chat from trying again, before `until`, an entry that it had set aside."""
    for mark in marks:
        store.run(
            "UPDATE entries SET due_at = ? WHERE id = ? AND filed < revision AND revision = ?"
            " AND due_at IS NOT NULL",
            *(until, mark.entry, mark.revision),
        )


def record(store: Store, marks: list[Mark], now: float, *, filed: bool) -> None:
    for mark in marks:
        store.run(
            "UPDATE entries SET reviewed = ?, filed = max(filed, ?) WHERE id = ?",
            *(mark.revision, mark.revision * filed, mark.entry),
        )
        for digest in mark.lines:
            store.run("REPLACE INTO reviewed_lines VALUES (?, ?, ?)", mark.note, digest, now)


def pass_over(store: Store, note: str, lines: list[str], now: float) -> None:
    """For text that was dealt with before the vault came to us."""
    with store.transaction():
        record(store, [Mark(note=note, lines=tuple(map(_digest, lines)))], now, filed=True)


def owe(store: Store, notes: Mapping[str, list[str]]) -> None:
    """Have these lines reviewed, however old their daily notes are."""
    new = {note: list(map(_digest, lines)) for note, lines in notes.items()}
    with store.transaction():
        store.remember(_OWED, store.recall(_OWED, {}) | new or None)


def _owed(home: Home, besides: Collection[str]) -> list[Item]:
    """The newest few days of it. A day is struck off once nothing of it is left."""
    owed, items, done = home.store.recall(_OWED, {}), [], set()
    days = sorted(owed, key=lambda note: home.vault.day_of(note) or date.min, reverse=True)
    for note in (note for note in days if note not in besides):
        if not (found := list(_typed(home, note, only=owed[note]))):
            done.add(note)
        items += found
        if len({item.mark.note for item in items}) == OWED_NOTES:
            break
    if done:
        with home.store.transaction():
            left = {n: lines for n, lines in home.store.recall(_OWED, {}).items() if n not in done}
            home.store.remember(_OWED, left or None)
    return items


# An entry that the chat is still to file is left to it: it can answer, and set reminders.
_ENTRIES = """
    SELECT * FROM entries WHERE reviewed < revision AND written = revision AND (
        filed >= revision
        OR failures >= ? AND id NOT IN (
            SELECT entry_id FROM turns JOIN turn_entries ON turn_id = turns.id
            WHERE closed_at IS NULL
        )
    ) ORDER BY id"""


def _entry(home: Home, row: Row) -> Item:
    filed, journal = row["filed"] >= row["revision"], Journal(home.store)
    turns = home.store.rows("SELECT turn_id FROM turn_entries WHERE entry_id = ?", row["id"])
    changes = (c for (turn,) in turns for c in journal.standing(turn_changeset(turn)).values())
    notes = list(dict.fromkeys(c.target or c.path for c in changes if c.action is not Action.JOB))
    line = _line(
        time=f"{home.local(row['sent_at']):%H:%M}",
        kind=row["kind"],
        filed=filed,
        notes=notes[:5],
        text=shorten(row["text"], FILED_MAX_CHARS if filed else ITEM_MAX_CHARS),
    )
    mark = Mark(note=row["note"], entry=row["id"], revision=row["revision"])
    return Item(mark, Trust(row["trust"]), line)


def _typed(home: Home, note: str, only: Collection[str] | None = None) -> Iterator[Item]:
    # The note is read before the journal, so that an entry being written now is known as ours.
    if not (text := frontmatter.split(home.vault.peek(note))[1]):
        return
    with home.writer("capture").lock():
        ours = our_lines(home.store, note)
    seen = {d for (d,) in home.store.rows("SELECT digest FROM reviewed_lines WHERE note = ?", note)}
    template = {_shape(line) for line in home.vault.new_daily_note(note, time()).splitlines()}
    new: list[tuple[tuple[str, Trust, int], str]] = []
    heading, size = "", 0
    for line in text.splitlines():
        if _HEADING.match(line) or _FORWARD.match(line):
            heading = line
        elif (
            not tokens_of(line)
            or _shape(line) in template
            or (only is not None and _digest(line) not in only)
        ):
            continue
        elif line.strip() not in ours and _digest(line) not in seen:
            outside = line.lstrip().startswith(">") or _FORWARD.match(heading)
            size += len(line)
            new.append(((heading, Trust(not outside), size // BLOCK_MAX_CHARS), line))
    for (heading, trust, _), block in groupby(new, key=lambda found: found[0]):
        lines = [line for _, line in block]
        under = "" if heading.strip() in ours else shorten(heading, 200)
        told = _line(
            kind="typed", filed=False, under=under, text=shorten("\n".join(lines), ITEM_MAX_CHARS)
        )
        yield Item(Mark(note=note, lines=tuple(map(_digest, lines))), trust, told)


def _digest(line: str) -> str:
    """Of its words alone, so that a task is not new again once it is ticked."""
    return hashlib.sha256(" ".join(tokens_of(line)).encode()).hexdigest()[:16]


def _shape(line: str) -> str:
    """A template's line, whatever the time that was filled into it."""
    return re.sub(r"\d+", "0", " ".join(tokens_of(line)))


def _line(**fields: object) -> str:
    given = {name: value for name, value in fields.items() if value not in ("", [])}
    return json.dumps(given, ensure_ascii=False)
