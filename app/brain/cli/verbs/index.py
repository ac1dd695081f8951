from pathlib import Path

import click

from brain.cli.vault import open_vault, vault_option


@click.command("index")
@click.option("--rebuild", is_flag=True, help="Read every note again.")
@vault_option
def command(rebuild: bool, vault: Path | None) -> None:
    """Bring the search index up to date. It changes no note.

    With EMBEDDINGS set, it also downloads that model, once, and embeds what is new.
    """

    home = open_vault(vault)
    index = home.index
    if rebuild:
        index.discard()
    stale, gone = index.refresh()
    ((files,),) = index.rows("SELECT count(*) FROM notes", refresh=False)
    click.echo(f"{files} files: {len(stale)} read, {len(gone)} gone.")
    if home.settings.embeddings != "off":
        from brain.memory.search.semantic import semantic_search_of

        click.echo(f"{semantic_search_of(index).catch_up()} sections embedded.")
