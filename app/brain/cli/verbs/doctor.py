import sys

import click

from brain.cli.common import open_home


@click.command("doctor")
@click.option("--send", is_flag=True, help="Send the report to the admin too.")
def command(send: bool) -> None:
    """Try every part, and name the fix for each that fails."""
    import asyncio

    home = open_home()
    healthy, text = asyncio.run(home.doctor.examine())
    click.echo(text)
    if send:
        home.doctor.send(text)
    sys.exit(not healthy)
