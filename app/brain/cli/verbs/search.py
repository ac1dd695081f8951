import sys
from pathlib import Path

import click

from brain.cli.vault import json_option, open_vault, say, say_json, vault_option
from brain.errors import BrainError


@click.command(
    "search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
@click.argument("query", nargs=-1)
@click.option("--limit", type=click.IntRange(1), default=10, help="How many hits.")
@click.option("--type", default="", help="Only cards of this type.")
@click.option("--tag", default="", help="Only notes with this tag.")
@click.option("--folder", default="", help="Only notes under this folder.")
@click.option("--since", default="", help='From this day, such as 2027-01-31 or "last week".')
@click.option("--until", default="", help="Up to and including this day.")
@json_option
@vault_option
def command(
    query: tuple[str, ...], limit: int, as_json: bool, vault: Path | None, **filters: str
) -> None:
    """Find sections, daily entries and workspace code. `-` reads one query a line."""
    from brain.workspace.folders import Workspace
    from brain.workspace.search import SearchResults, find

    home = open_vault(vault)

    def search(text: str) -> SearchResults:
        workspace = None if vault else Workspace(home.settings)
        return find(home.index, workspace, text, limit, filters=filters)

    def show(found: SearchResults) -> None:
        hits = found.hits
        if not found.is_whole:
            click.echo("brain: Part of the workspace could not be searched.", err=True)
        if as_json:
            return say_json(hits)
        for hit in hits:
            say(f"{' › '.join(filter(None, [hit.path, hit.heading]))}  ({hit.tier})")
            say(f"    {hit.snippet}")
        return None if hits else say("Nothing found.")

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
            show(SearchResults([]))
            refused = True
    sys.exit(refused)
