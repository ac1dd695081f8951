"""Runs the unit of a chat app: its own listening, and the loops that every such unit has."""

import gc
from typing import Protocol

from brain.channels.delivery import Delivery
from brain.channels.loops import shared_loops
from brain.channels.protocol import Channel
from brain.home import Home
from brain.store.outbox import Outbox
from brain.units.runtime.full_disk import FullDiskAlert
from brain.units.runtime.loops import Loop, run_loops
from brain.units.runtime.recoveries import Recoveries


class Connection(Loop, Protocol):
    status: str

    def is_listening(self) -> bool: ...


async def run_bot(
    home: Home, channel: Channel, delivery: Delivery, connection: Connection, *more: Loop
) -> None:
    def status() -> str:
        queued = Outbox(home.store).count_queued(channel.name)
        return f"{connection.status}; {queued} waiting to be sent"

    settings = home.settings
    loops: list[Loop] = [connection, *more, *shared_loops(home, channel, delivery)]
    loops.append(Recoveries(home.alerts))
    loops.append(FullDiskAlert(settings, home.store, home.i18n, home.owners, channel.name))
    # With two bots calling it, the monitor would miss the death of either.
    if (monitor := settings.heartbeat_url) and channel.name is settings.bots[0]:
        from brain.units.runtime.heartbeat import Heartbeat  # It brings a second HTTP client.

        loops.append(Heartbeat(home.store, monitor.get_secret_value(), connection.is_listening))
    # These objects live as long as the process. Freezing them keeps garbage collection short.
    gc.freeze()
    await run_loops(loops, status)
