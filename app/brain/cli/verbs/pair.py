import click

from brain.cli.common import open_home


@click.command("pair")
@click.option("--bot-name", help="The bot's user name. Without it, Telegram is asked.")
def command(bot_name: str | None) -> None:
    """Print a one-time link that makes you the owner.

    It prints nothing if each bot has an owner already.
    """
    from brain import bot_api, bots
    from brain.channels.capabilities import ChannelName

    home = open_home()
    owners, known = home.owners, {chat.channel for chat in home.owners.allowed}
    wanted = [ChannelName.TELEGRAM] if bot_name or not home.settings.bots else home.settings.bots
    if not (unpaired := [channel for channel in wanted if channel not in known]):
        return
    # The admin of one bot becomes that of the other too.
    code = owners.new_link_code(owners.people[0]) if known else owners.new_pairing_code()
    for channel in unpaired:
        link = bot_name and bot_api.start_link(home.settings, code, bot_name)
        click.echo(link or bots.bot(home.settings, channel).invitation(code))
