"""`brain-bot`: serves the Telegram channel."""

import asyncio
import gc

from brain import settings
from brain.channels.delivery import Delivery
from brain.channels.loops import shared_loops
from brain.channels.telegram.api import BotApi
from brain.channels.telegram.best_effort import BestEffort
from brain.channels.telegram.channel import TelegramChannel
from brain.channels.telegram.poller import Poller
from brain.channels.telegram.router import Router
from brain.errors import SetupError
from brain.home import Home
from brain.store.outbox import Outbox
from brain.units.runtime.full_disk import FullDiskAlert
from brain.units.runtime.logs import start_logging
from brain.units.runtime.loops import Loop, run_loops
from brain.units.runtime.recoveries import Recoveries


def main() -> None:
    home = Home.open(settings.load())
    start_logging("bot", home.settings.secrets)
    asyncio.run(_run(home))


async def _run(home: Home) -> None:
    if not (token := home.settings.telegram_bot_token):
        raise SetupError("TELEGRAM_BOT_TOKEN is not set. Set it to the token from @BotFather.")
    url, files_dir = home.settings.telegram_api_url, home.settings.telegram_files_dir
    api = BotApi(token.get_secret_value(), url, files_dir)
    best_effort = BestEffort(api)
    best_effort.register_menu(home.i18n)
    channel = TelegramChannel(home.settings, home.store, home.i18n, api, best_effort)
    delivery = Delivery(home.store, home.i18n, home.alerts, channel, home.settings.web_url)
    router = Router(home, best_effort, delivery.heard)
    router.learn_names()
    poller = Poller(home.i18n, home.alerts, api, router)

    def status() -> str:
        return (
            f"{poller.status}; {Outbox(home.store).count_queued(channel.name)} waiting to be sent"
        )

    loops: list[Loop] = [poller, *shared_loops(home, channel, delivery), Recoveries(home.alerts)]
    loops.append(FullDiskAlert(home.settings, home.store, home.i18n, home.owners))
    if monitor := home.settings.heartbeat_url:
        from brain.units.runtime.heartbeat import Heartbeat  # It brings a second HTTP client.

        loops.append(Heartbeat(home.store, monitor.get_secret_value(), poller.is_listening))
    # These objects live as long as the process. Freezing them keeps garbage collection short.
    gc.freeze()
    try:
        await run_loops(loops, status)
    finally:
        await api.close()
