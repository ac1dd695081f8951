"""`brain-bot`: polls Telegram, captures to the daily note and delivers the outbox."""

import asyncio
import gc

from brain import settings
from brain.capture.fetcher import Fetcher
from brain.capture.scribe import Scribe
from brain.capture.speech import Transcriber
from brain.errors import SetupError
from brain.home import Home
from brain.telegram.api import Telegram
from brain.telegram.clerk import Clerk
from brain.telegram.courier import Courier
from brain.telegram.courtesies import Courtesies
from brain.telegram.poller import Poller
from brain.telegram.reception import Reception
from brain.units.logs import start_logging
from brain.units.loops import Loop, run_loops
from brain.units.recoveries import Recoveries


def main() -> None:
    home = Home.open(settings.load())
    start_logging("bot", home.settings.secrets)
    asyncio.run(_run(home))


async def _run(home: Home) -> None:
    if not (token := home.settings.telegram_bot_token):
        raise SetupError("TELEGRAM_BOT_TOKEN is not set. Set it to the token from @BotFather.")
    telegram = Telegram(token.get_secret_value(), home.settings.telegram_api_url)
    courier = Courier(home, telegram)
    courtesies = Courtesies(telegram)
    courtesies.register_menu(home.words)
    poller = Poller(home, telegram, Reception(home, courtesies, courier.heard))
    fetcher = Fetcher(home, telegram.download, Transcriber(home.settings).transcribe)

    def status() -> str:
        unsent = "SELECT count(*) FROM outbox WHERE channel = 'telegram' AND sent_at IS NULL"
        return f"{poller.status}; {home.store.value(unsent)} waiting to be sent"

    loops: list[Loop] = [poller, Scribe(home), fetcher, Clerk(home, courtesies), courier]
    if monitor := home.settings.heartbeat_url:
        from brain.units.heartbeat import Heartbeat  # It brings a second HTTP client.

        loops.append(Heartbeat(home, monitor.get_secret_value(), poller.is_listening))
    # What has been made so far lives for good, and each full collection would stall on it.
    gc.freeze()
    try:
        await run_loops([*loops, Recoveries(home)], status)
    finally:
        await telegram.close()
