from pathlib import Path

import click

from brain.cli.vault import open_vault, vault_option


@click.command("index")
@click.option("--rebuild", is_flag=True, help="Read every note again.")
@vault_option
def command(rebuild: bool, vault: Path | None) -> None:
    """Bring the search index up to date. It changes no note."""
    from brain.memory.index import index_of

    index = index_of(open_vault(vault))
    if rebuild:
        index.discard()
    stale, gone = index.refresh()
    ((files,),) = index.rows("SELECT count(*) FROM notes", refresh=False)
    click.echo(f"{files} files: {len(stale)} read, {len(gone)} gone.")
