import sys

import click

from brain.cli.common import open_home


@click.command("undo")
@click.argument("change", required=False)
def command(change: str | None) -> None:
    """Undo the last change, or the one that `brain log` names CHANGE.

    Later edits are kept. If any part cannot be undone, nothing is, and the exit status is 1.
    """
    from brain.commands.undoing import undo

    outcome = undo(open_home(seed=False), change)
    click.echo(outcome.text)
    sys.exit(not outcome.whole)
