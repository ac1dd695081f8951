import sys

import click

from brain.cli.common import open_home


@click.command("doctor")
def command() -> None:
    """Try every part, and name the fix for each that fails."""
    import asyncio

    from brain.routines.doctor import examine

    healthy, text = asyncio.run(examine(open_home()))
    click.echo(text)
    sys.exit(not healthy)
