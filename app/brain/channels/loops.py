"""The loops that serve any persistent channel. Its unit runs them beside its own listening."""

from brain.capture.daily_writer import DailyWriterLoop
from brain.capture.fetcher import Fetcher
from brain.capture.speech import Transcriber
from brain.channels.command_runner import CommandRunner
from brain.channels.delivery import Delivery, DeliveryLoop
from brain.channels.protocol import Channel
from brain.home import Home


def shared_loops(
    home: Home, channel: Channel, delivery: Delivery
) -> tuple[DailyWriterLoop, Fetcher, CommandRunner, DeliveryLoop]:
    def names() -> list[str]:
        from brain.memory.vocabulary import common_names  # The index is large, and may go unused.

        return common_names(home.index)

    store = home.store
    transcribe = Transcriber(home.settings, home.i18n.known_language, names).transcribe
    return (
        DailyWriterLoop(store, home.daily_writer, channel.name),
        Fetcher(store, home.vault, home.i18n, channel.name, channel.download, transcribe),
        CommandRunner(home, channel),
        DeliveryLoop(store, delivery, channel),
    )
