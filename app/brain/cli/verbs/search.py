import sys
from pathlib import Path

import click

from brain.cli.common import TextCommand
from brain.cli.vault import json_option, open_to_read, say, say_json, vault_option
from brain.errors import BrainError
from brain.text import printable


@click.command("search", cls=TextCommand)
@click.argument("query", nargs=-1)
@click.option("--limit", type=click.IntRange(1), default=10, help="How many hits.")
@click.option("--offset", type=click.IntRange(0), default=0, help="Skip this many.")
@click.option("--sort", type=click.Choice(["best", "newest", "oldest"]), help="The order of hits.")
@click.option("--type", default="", help="Only cards of this type.")
@click.option("--tag", default="", help="Only notes with this tag.")
@click.option("--folder", default="", help="Only notes under this folder.")
@click.option("--since", default="", help='From this day, such as 2027-01-31 or "last week".')
@click.option("--until", default="", help="Up to and including this day.")
@json_option
@vault_option
def command(
    query: tuple[str, ...],
    limit: int,
    offset: int,
    as_json: bool,
    vault: Path | None,
    **filters: str,
) -> None:
    """Find sections, daily entries and workspace code. `-` reads one query a line."""
    home = open_to_read(vault)

    from brain.locales import Translator
    from brain.workspace import remarks
    from brain.workspace.folders import Workspace
    from brain.workspace.search import Found, find

    english = Translator(home.store, "en")

    def search(text: str) -> Found:
        workspace = None if vault else Workspace(home.settings)
        return find(
            home.index, workspace, text, limit, offset=offset, filters=filters, plain=not as_json
        )

    def show(found: Found) -> None:
        total = found.notes.total + found.code_files
        for caveat in remarks.caveats(english, found, "“{}”".format):
            click.echo(f"brain: {printable(caveat)}", err=True)
        if found.notes.files.waiting or (found.notes.files.failed and not found.hits):
            click.echo("brain: `brain index` reads files, and names those that fail.", err=True)
        if as_json:
            return say_json([vars(hit) | {"total": total} for hit in found.hits])
        for hit in found.hits:
            use = remarks.USE.get(hit.tier)
            say(" › ".join(filter(None, [hit.path, hit.heading])) + (f"  ({use})" if use else ""))
            if hit.snippet:
                say(f"    {hit.snippet}")
        left = list(remarks.counts(english, found))
        if (following := found.notes.next_offset) is not None:
            left.append(f"For more, add --offset {following}.")
        if left or not found.hits:
            say(" ".join(left) or "Nothing found.")
        return None

    if query != ("-",):
        return show(search(" ".join(query)))
    home.index.watch()
    refused = False
    for line in sys.stdin.buffer:
        try:
            show(search(line.decode("utf-8-sig", "replace")))
        except BrainError as error:
            # Keep one answer to each line.
            click.echo(f"brain: {error}", err=True)
            show(Found())
            refused = True
    sys.exit(refused)
