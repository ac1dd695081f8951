"""`brain-bot`: polls Telegram, captures to the daily note and delivers the outbox."""

import asyncio
import gc

from brain import settings
from brain.capture.daily_writer import DailyWriter
from brain.capture.fetcher import Fetcher
from brain.capture.speech import Transcriber
from brain.channels.command_runner import CommandRunner
from brain.channels.delivery import Delivery
from brain.channels.telegram.api import Telegram
from brain.channels.telegram.best_effort import BestEffort
from brain.channels.telegram.poller import Poller
from brain.channels.telegram.router import Router
from brain.errors import SetupError
from brain.home import Home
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
    telegram = Telegram(token.get_secret_value(), home.settings.telegram_api_url)
    delivery = Delivery(home, telegram)
    best_effort = BestEffort(telegram)
    best_effort.register_menu(home.i18n)
    poller = Poller(home, telegram, Router(home, best_effort, delivery.heard))
    fetcher = Fetcher(home, telegram.download, Transcriber(home.settings).transcribe)

    def status() -> str:
        unsent = "SELECT count(*) FROM outbox WHERE channel = 'telegram' AND sent_at IS NULL"
        return f"{poller.status}; {home.store.value(unsent)} waiting to be sent"

    loops: list[Loop] = [
        poller,
        DailyWriter(home),
        fetcher,
        CommandRunner(home, best_effort),
        delivery,
    ]
    if monitor := home.settings.heartbeat_url:
        from brain.units.runtime.heartbeat import Heartbeat  # It brings a second HTTP client.

        loops.append(Heartbeat(home, monitor.get_secret_value(), poller.is_listening))
    # What has been made so far lives for good, and each full collection would stall on it.
    gc.freeze()
    try:
        await run_loops([*loops, Recoveries(home)], status)
    finally:
        await telegram.close()
