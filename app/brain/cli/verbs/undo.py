import sys

import click

from brain.cli.common import open_home
from brain.errors import BrainError


@click.command("undo")
@click.argument("change", required=False)
def command(change: str | None) -> None:
    """Undo the last change, or the one that `brain log` names CHANGE.

    Later edits are kept. If any part cannot be undone, nothing is, and the exit status is 1.
    """
    from brain.commands.undoing import undo
    from brain.vault.journal import Journal

    home = open_home(seed=False)
    if change and Journal(home.store).log_of_changeset(change, 1, 0)[1] == 0:
        raise BrainError(f"No change is called {change}. `brain log` gives their names.")
    outcome = undo(home, change)
    click.echo(outcome.text)
    sys.exit(not outcome.whole)
