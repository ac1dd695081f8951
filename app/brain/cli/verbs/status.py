import click

from brain.cli.common import open_home


@click.command("status")
def command() -> None:
    """Say what is going on, and what is waiting."""
    from brain.commands.verbs.status import summary

    click.echo(summary(open_home(seed=False)))
