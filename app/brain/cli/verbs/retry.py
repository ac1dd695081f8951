import click

from brain.cli.common import open_home


@click.command("retry")
def command() -> None:
    """Take up everything that waits after a failure."""
    from brain.commands.retry_all import retry_all

    click.echo(f"Messages taken up: {retry_all(open_home().store)}")
