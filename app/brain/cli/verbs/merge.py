from pathlib import Path

import click

from brain.cli.vault import open_vault, say, vault_option
from brain.errors import BrainError


@click.command("merge")
@click.argument("keep")
@click.argument("others", nargs=-1, required=True)
@vault_option
def command(keep: str, others: tuple[str, ...], vault: Path | None) -> None:
    """Fold OTHERS into the note KEEP. Their links are redirected, and they go to the trash."""
    from brain.commands.notes import lookup
    from brain.memory.graph import Graph
    from brain.memory.upkeep.proposals import merge_approved
    from brain.store.changesets import changeset_for
    from brain.vault.journal import UPKEEP

    home = open_vault(vault)
    home.index.refresh()

    def path_of(name: str) -> str:
        if (home.vault.root / (path := home.vault.locate_note(name))).is_file():
            return path
        if len(found := lookup.linked(home, name)) > 1:
            raise BrainError(f"Several notes are called {name}. Give one of: {', '.join(found)}")
        if not found:
            raise BrainError(f"No note is called {name}.")
        return found[0]

    paths = list(dict.fromkeys(map(path_of, (keep, *others))))
    if len(paths) < 2:
        raise BrainError("Name two different notes.")
    writer = home.writer(changeset_for("merge", home.clock), UPKEEP)
    try:
        merge_approved(home.index, home.i18n, writer, Graph.of(home.index), paths)
    finally:
        if writer.journal.changes(writer.changeset):
            say(f"Merged into {paths[0]}. Recorded as {writer.changeset}.")
