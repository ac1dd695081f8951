"""Runs statements in a process of their own, which the system ends if one runs on.

SQLite cannot be stopped inside a function call, and its limit on memory is for a whole process.
"""

import marshal
import math
import os
import re
import resource
import signal
import sqlite3
import sys
import time
from contextlib import closing, suppress
from typing import Any, NamedTuple

from brain.memory.query import mistakes
from brain.memory.query.amounts import Value
from brain.memory.query.statement import explains, names, rewritten
from brain.memory.query.views import MEMORY_BYTES, Source, Views

SECONDS = 5
# The rows after a cut are counted for this long.
COUNTING_SECONDS = 0.2
# Dates, times and numbers can give no orders, whoever wrote them.
_WORDLESS = re.compile(r"[-\d:. ]*")


class Outcome(NamedTuple):
    columns: list[str]
    rows: list[tuple[Value, ...]]
    total: int | None  # More than the rows if they are cut, and None if too many to count.
    doubts: int = 0  # How many texts a sum had to read as amounts.
    mistake: str = ""


def main() -> None:
    """Answer each request on standard input, until that ends."""
    with suppress(ValueError, OSError):  # Not every system has this limit.
        resource.setrlimit(resource.RLIMIT_DATA, (3 * MEMORY_BYTES, 3 * MEMORY_BYTES))
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    sqlite3.enable_callback_tracebacks(True)
    with suppress(EOFError):
        while True:
            try:
                reply: Any = run(**marshal.load(sys.stdin.buffer))
            except sqlite3.DatabaseError as error:  # It is the index that is at fault.
                reply = {"error": str(error), "name": error.sqlite_errorname}
            signal.alarm(0)
            sys.stdout.buffer.write(marshal.dumps(reply))
            sys.stdout.buffer.flush()


def run(
    source: tuple[Any, ...],
    sql: str,
    zone: str,
    now: str,
    limits: tuple[int, int],
    outside_notes: list[str] | None,
) -> tuple[tuple[Any, ...], bool]:
    """Return the `Outcome`, and whether it holds outside text.

    It holds none if its texts also come out of views that lack all outside text. That is so however
    the statement cuts, joins or recodes them.
    """
    os.environ["TZ"] = zone  # For SQLite's `localtime`.
    time.tzset()
    sql = rewritten(sql, now)
    with closing(Views(Source(*source))) as views:
        outcome = _outcome(views, sql, limits)
        if outside_notes is None or not (texts := _texts(outcome)):
            return tuple(outcome), False
        named = views.own_names(texts, set(outside_notes))
    texts -= named
    # Reading every note takes long, and those that the answer names are usually enough.
    for paths in [named, None] if named and names(sql, "lines") else [None]:
        if texts:
            with closing(Views(Source(*source), outside_notes, paths)) as views:
                texts -= _texts(_outcome(views, sql, limits))
    return tuple(outcome), bool(texts)


def _texts(outcome: Outcome) -> set[str]:
    values = {outcome.mistake}.union(*outcome.rows)
    return {value for value in values if isinstance(value, str) and not _WORDLESS.fullmatch(value)}


def _outcome(views: Views, sql: str, limits: tuple[int, int]) -> Outcome:
    # SQLite does not say why one of our functions failed, but Python tells this hook.
    causes: list[str] = []
    sys.unraisablehook = lambda failure: causes.append(str(failure.exc_value))
    signal.alarm(SECONDS)
    try:
        with closing(views.db.execute(sql)) as cursor:
            if not cursor.description or explains(sql):
                return _failed(mistakes.ONLY_SELECT)
            return _fetch(cursor, *limits)._replace(doubts=len(views.doubts))
    except MemoryError:
        return _failed(mistakes.TOO_LARGE)
    except (sqlite3.Error, ValueError, OverflowError) as error:
        if re.search("CORRUPT|NOTADB|IOERR", getattr(error, "sqlite_errorname", "")):
            raise
        message = f"A function failed: {causes[0] or 'too big'}" if causes else str(error)
        return _failed(mistakes.explained(message, views, sql))


def _failed(mistake: str) -> Outcome:
    return Outcome([], [], 0, mistake=mistake)


def _fetch(cursor: sqlite3.Cursor, max_rows: int, room: int) -> Outcome:
    columns = [column[0] for column in cursor.description]
    rows: list[tuple[Value, ...]] = []
    for row in cursor:
        room -= sum(len(value) + 3 if isinstance(value, str | bytes) else 8 for value in row)
        if room < 0 and not rows:
            return _failed("The first row is too long. Use substr(), or give each item a row.")
        if room < 0 or len(rows) == max_rows:
            return Outcome(columns, rows, _count(cursor, len(rows) + 1))
        rows.append(tuple(map(_plain, row)))
    return Outcome(columns, rows, len(rows))


def _count(cursor: sqlite3.Cursor, so_far: int) -> int | None:
    deadline = time.monotonic() + COUNTING_SECONDS
    for _ in cursor:
        so_far += 1
        if time.monotonic() > deadline:
            return None
    return so_far


def _plain(value: Value) -> Value:
    """Return a value as JSON can hold it, and without the noise of binary fractions."""
    if isinstance(value, float):
        return float(f"{value:.15g}") if math.isfinite(value) else None
    return value.hex() if isinstance(value, bytes) else value
