import click

from brain.cli.common import open_home


@click.command("clear")
def command() -> None:
    """Start a new conversation, once any turn in progress has ended."""
    import secrets

    from brain import commands
    from brain.channels.terminal.messages import NOBODY

    commands.submit(open_home(), f"terminal:{secrets.token_hex()}", NOBODY, None, "/clear")
    click.echo("The next message starts a new conversation.")
