import sys

import click

from brain.cli.common import open_home


@click.command("doctor")
@click.option("--send", is_flag=True, help="Send the report to the admin too.")
@click.option(
    "--live",
    is_flag=True,
    help="File a test message and undo it. The report holds nothing private, so it can be shared.",
)
def command(send: bool, live: bool) -> None:
    """Try every part, and name the fix for each that fails."""
    import asyncio

    if send and live:
        raise click.UsageError("Give --send or --live, but not both.")
    home = open_home()
    if live:
        from brain.cli.live_check import LiveCheck

        failed = False
        for passed, line in LiveCheck(home).run():
            click.echo(f"{'✓' if passed else '✗'} {line}")
            failed |= not passed
        sys.exit(failed)
    healthy, text, _ = asyncio.run(home.doctor.examine())
    click.echo(text)
    if send:
        home.doctor.send(text)
    sys.exit(not healthy)
