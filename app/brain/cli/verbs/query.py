from collections.abc import Sequence
from pathlib import Path

import click

from brain.cli.common import text_of
from brain.cli.vault import json_option, open_to_read, say, say_json, vault_option

MAX_ROWS, MAX_CHARS = 100_000, 20_000_000
# A longer value does not widen its column.
COLUMN_MAX_CHARS = 50


@click.command("query")
@click.argument("sql", nargs=-1, required=True)
@json_option
@vault_option
def command(sql: tuple[str, ...], as_json: bool, vault: Path | None) -> None:
    """Ask the vault one question in SQL. `-` reads it from standard input.

    The views are notes, properties, tags, links, tasks, entries, lines and files.
    """
    from brain.memory.query.process import WORKER

    WORKER.start()  # It loads while we do.
    index = open_to_read(vault).index

    from brain.memory.query.answer import Limits, answer

    index.refresh()
    found = answer(index, text_of(sql), Limits(MAX_ROWS, MAX_CHARS))
    if as_json:
        names = _distinct(found.columns)
        say_json([dict(zip(names, row, strict=True)) for row in found.rows])
    else:
        _say_table([found.columns, *found.rows])
    for gap in found.gaps:
        click.echo(f"brain: {gap}", err=True)


def _distinct(columns: list[str]) -> list[str]:
    """Number the columns that share a name, so that an object keeps them all."""
    names: list[str] = []
    for column in columns:
        spellings = (f"{column}:{n}" if n else column for n in range(len(columns)))
        names.append(next(name for name in spellings if name not in names))
    return names


def _say_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [["" if v is None else " ".join(str(v).split()) for v in row] for row in rows]
    widths = [min(max(map(len, column)), COLUMN_MAX_CHARS) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(map(str.ljust, row, widths)).rstrip())
