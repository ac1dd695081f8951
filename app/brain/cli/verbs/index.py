from pathlib import Path
from typing import TYPE_CHECKING

import click

from brain.cli.vault import open_vault, say_list, vault_option

if TYPE_CHECKING:
    from brain.home import Home


@click.command("index")
@click.option("--rebuild", is_flag=True, help="Read every note again.")
@click.option("--only", type=click.Choice(["notes", "files"]), help="Leave the other for later.")
@vault_option
def command(rebuild: bool, only: str | None, vault: Path | None) -> None:
    """Bring the search index up to date. It changes no note.

    It also reads the words of PDFs, pictures and other files, each once. With EMBEDDINGS set, it
    downloads that model, once, and embeds what is new.
    """

    home = open_vault(vault)
    index = home.index
    if rebuild:
        index.discard()
    if only != "files" or rebuild:
        stale, gone = index.refresh()
        ((files,),) = index.rows("SELECT count(*) FROM notes", refresh=False)
        click.echo(f"{files} files: {len(stale)} read, {len(gone)} gone.")
    if only != "notes":
        _read_files(home)
    if only != "files" and home.settings.embeddings != "off":
        from brain.memory.search.semantic import semantic_search_of

        click.echo(f"{semantic_search_of(index).catch_up()} sections embedded.")


def _read_files(home: "Home") -> None:
    index = home.index
    missing = index.missing_words()
    if not (any(missing) or (index.folder / "texts.db").exists()):
        return
    from brain.channels.capabilities import CAPABILITIES, ChannelName
    from brain.memory.index.files.reader import Reader
    from brain.readers.faults import explain

    if missing.waiting:
        click.echo(f"Reading the words of {missing.waiting} files. You can stop at any time.")
    Reader(index).read_all()
    faults = index.read(lambda db: index.readings(db).faults(), refresh=False)
    terminal = CAPABILITIES[ChannelName.TERMINAL]
    lines = [f"{path}: {explain(home.i18n, fault, terminal)}" for path, fault in faults.items()]
    say_list("Not read, or only in part", sorted(lines))
    if left := index.missing_words().waiting:
        click.echo(f"{left} files have failed so far, and will be tried again.")
