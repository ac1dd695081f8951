import click

from brain.cli.common import open_home


@click.command("clear")
def command() -> None:
    """Start a new conversation, once any turn in progress has ended."""
    import secrets

    from brain import commands
    from brain.store.origin import ANY_TERMINAL

    commands.submit(open_home(), f"terminal:{secrets.token_hex()}", ANY_TERMINAL, None, "/clear")
    click.echo("The next message starts a new conversation.")
