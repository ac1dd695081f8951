"""`brain-discord`: serves the Discord channel."""

import asyncio

from brain import settings
from brain.channels.delivery import Delivery
from brain.channels.discord.api import DiscordApi
from brain.channels.discord.channel import DiscordChannel
from brain.channels.discord.gateway import Gateway
from brain.channels.discord.interactions import Interactions
from brain.channels.discord.listener import Listener
from brain.channels.discord.router import Router
from brain.channels.routing import Routing
from brain.errors import SetupError
from brain.home import Home
from brain.units.runtime.bots import run_bot
from brain.units.runtime.logs import start_logging


def main() -> None:
    home = Home.open(settings.load())
    start_logging("discord", home.settings.secrets)
    asyncio.run(_run(home))


async def _run(home: Home) -> None:
    if not (token := home.settings.token_of(DiscordChannel.name)):
        raise SetupError("DISCORD_BOT_TOKEN is not set. Set it to your application's bot token.")
    async with DiscordApi(token, home.settings.discord_api_url) as api:
        interactions, gateway = Interactions(api), Gateway(api)
        channel = DiscordChannel(home.settings.vault_path, home.store, home.i18n, api, interactions)
        delivery = Delivery(home.store, home.i18n, home.alerts, channel, home.settings.web_url)
        router = Router(home, api, Routing(home, delivery.heard), interactions)
        listener = Listener(home, api, gateway.events, router)
        try:
            await run_bot(home, channel, delivery, gateway, listener)
        finally:
            await gateway.close()
