"""The loops that serve any persistent channel. Its unit runs them beside its own listening."""

from brain.capture.daily_writer import DailyWriterLoop
from brain.capture.fetcher import Fetcher
from brain.channels.command_runner import CommandRunner
from brain.channels.delivery import Delivery, DeliveryLoop
from brain.channels.protocol import Channel
from brain.home import Home


def shared_loops(
    home: Home, channel: Channel, delivery: Delivery
) -> tuple[DailyWriterLoop, Fetcher, CommandRunner, DeliveryLoop]:
    store, transcribe = home.store, home.transcriber.transcribe
    return (
        DailyWriterLoop(store, home.daily_writer, channel.name),
        Fetcher(
            store, home.vault, home.i18n, channel.name, channel.download, transcribe, home.owners
        ),
        CommandRunner(home, channel),
        DeliveryLoop(store, home.owners, delivery, channel),
    )
