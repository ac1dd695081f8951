from pathlib import Path

import click

from brain.cli.vault import json_option, open_vault, say, say_json, say_list, vault_option


@click.command("links")
@click.argument("name", nargs=-1, required=True)
@json_option
@vault_option
def command(name: tuple[str, ...], as_json: bool, vault: Path | None) -> None:
    """List the links from a note, and those to it."""
    from brain.memory.links import broken as all_broken
    from brain.memory.links import find, incoming, outgoing

    index = open_vault(vault).index
    path = find(index, " ".join(name))
    links, backlinks = outgoing(index, path), incoming(index, path)
    broken = [link.target for link in all_broken(index) if link.path == path]
    if as_json:
        return say_json({"path": path, "links": links, "backlinks": backlinks, "broken": broken})
    say(path if links or backlinks or broken else f"{path} has no links, and none leads to it.")
    say_list("Links from it", links)
    say_list("Links that lead nowhere", broken)
    return say_list("Links to it", backlinks)
