"""`brain-bot`: serves the Telegram channel."""

import asyncio

from brain import settings
from brain.channels.delivery import Delivery
from brain.channels.telegram.api import BotApi
from brain.channels.telegram.best_effort import BestEffort
from brain.channels.telegram.channel import TelegramChannel
from brain.channels.telegram.poller import Poller
from brain.channels.telegram.router import Router
from brain.errors import SetupError
from brain.home import Home
from brain.units.runtime.bots import run_bot
from brain.units.runtime.logs import start_logging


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
    try:
        await run_bot(home, channel, delivery, poller)
    finally:
        await api.close()
