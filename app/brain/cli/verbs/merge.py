from pathlib import Path

import click

from brain.cli.vault import open_vault, say, vault_option
from brain.errors import BrainError


@click.command("merge")
@click.argument("keep")
@click.argument("others", nargs=-1, required=True)
@vault_option
def command(keep: str, others: tuple[str, ...], vault: Path | None) -> None:
    """Fold OTHERS into the note KEEP, redirect their links and put them in the trash."""
    from brain.memory.graph import Graph
    from brain.memory.upkeep.proposals import merge_approved
    from brain.store.changesets import changeset_for
    from brain.vault.journal import UPKEEP

    home = open_vault(vault)
    paths = list(dict.fromkeys(map(home.vault.locate_note, (keep, *others))))
    if len(paths) < 2:
        raise BrainError("Name two different notes.")
    writer = home.writer(changeset_for("merge", home.clock), UPKEEP)
    try:
        merge_approved(home.index, home.i18n, writer, Graph.of(home.index), paths)
    finally:
        if writer.journal.changes(writer.changeset):
            say(f"Merged into {paths[0]}. Recorded as {writer.changeset}.")
