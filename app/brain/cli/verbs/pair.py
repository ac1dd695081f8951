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
        name = bot_name or bot_api.call(home.settings, "getMe")["username"]
        click.echo(f"https://t.me/{name}?start={home.owners.new_pairing_code()}")
