import click

from brain.cli.common import open_home


@click.command("retry")
def command() -> None:
    """Take up everything that waits after a failure."""
    from brain.commands.waiting import take_up

    click.echo(f"Messages taken up: {take_up(open_home().store)}")
