"""Answers one read-only SQL statement over the views, and says what the answer lacks."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from brain.errors import BrainError
from brain.memory.index.columns import NoteFault
from brain.memory.index.database import Index, is_damage
from brain.memory.query.amounts import Value
from brain.memory.query.process import WORKER
from brain.memory.query.statement import names
from brain.memory.query.views import Lines
from brain.memory.query.worker import Outcome
from brain.text import encodable

SQL_MAX_CHARS = 20_000


class Limits(NamedTuple):
    rows: int
    chars: int


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[tuple[Value, ...]]
    gaps: list[str]  # The ways in which it is not whole, or not sure.
    has_outside_text: bool


class Mistake(BrainError):
    """What is wrong with a statement. SQLite's words for that can quote a value."""

    def __init__(self, message: str, *, has_outside_text: bool = False) -> None:
        super().__init__(message)
        self.has_outside_text = has_outside_text


def answer(
    index: Index,
    sql: str,
    limits: Limits,
    *,
    left_out: Sequence[Lines] = (),
    outside_notes: Collection[str] | None = None,
) -> Answer:
    """Run a statement on the index as it is, less the lines that are `left_out`.

    Given the notes that were filed from outside text, it also tells whether the answer holds any.
    """
    if len(sql) > SQL_MAX_CHARS:
        raise Mistake(f"A query may have at most {SQL_MAX_CHARS} characters.")
    reply, is_outside = _ask(
        index,
        source=(index.path.absolute().as_uri(), str(index.vault.root), list(left_out)),
        sql=encodable(sql),
        zone=index.clock.zone.key,
        now=f"{index.clock.local():%Y-%m-%d %H:%M:%S}",
        limits=tuple(limits),
        outside_notes=None if outside_notes is None else list(outside_notes),
    )
    outcome = Outcome(*reply)
    if outcome.mistake:
        raise Mistake(outcome.mistake, has_outside_text=is_outside)
    return Answer(outcome.columns, outcome.rows, list(_gaps(index, sql, outcome)), is_outside)


def _gaps(index: Index, sql: str, outcome: Outcome) -> Iterator[str]:
    if len(outcome.rows) != outcome.total:
        yield (
            f"Cut: these are {len(outcome.rows)} of {outcome.total or 'very many'} rows."
            " Aggregate, narrow it, or go on with LIMIT and OFFSET."
        )
    if outcome.doubts:
        yield (
            f"Values that are text, not numbers: {outcome.doubts}. The first amount in each was"
            " counted, if it has one. To check them, select those with typeof(value) = 'text'."
        )
    needs_properties = any(names(sql, view) for view in ("notes", "properties", "tags"))
    ((unread,),) = index.rows(
        "SELECT count(*) FROM notes WHERE fault IN (?, ?) AND +kind != 'attachment'",
        NoteFault.UNREADABLE,
        NoteFault.YAML if needs_properties else None,
        refresh=False,
    )
    if unread:
        yield f"Notes that cannot be read in full, and may be missing: {unread}. See files.fault."


def _ask(index: Index, **request: object) -> Any:
    """Ask the worker, and once more after a rebuild if it finds the index damaged."""
    try:
        try:
            return WORKER.ask(**request)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            index.discard()
            index.refresh()
            return WORKER.ask(**request)
    except sqlite3.DatabaseError as error:
        raise BrainError(f"Cannot use {index.path}: {error}.") from error
