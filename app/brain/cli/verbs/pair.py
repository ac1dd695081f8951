import click

from brain.cli.common import open_home


@click.command("pair")
@click.option("--bot-name", help="The bot's user name. Without it, Telegram is asked.")
def command(bot_name: str | None) -> None:
    """Print a one-time link that makes you the owner.

    It prints nothing if the bot has an owner already.
    """
    from brain import bot_api

    home = open_home()
    if not home.owners.allowed:
        click.echo(bot_api.start_link(home.settings, home.owners.new_pairing_code(), bot_name))
