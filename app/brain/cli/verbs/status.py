import click

from brain.cli.common import open_home


@click.command("status")
def command() -> None:
    """Say what is going on, and what is waiting."""
    from brain.channels.capabilities import ChannelName
    from brain.commands.verbs.status import summary
    from brain.store.outbox import Outbox

    home = open_home(seed=False)
    click.echo(summary(home))
    if count := Outbox(home.store).count_queued(ChannelName.TERMINAL):
        click.echo(home.i18n.gettext("Unread in `brain chat`: {count}", count=count))
