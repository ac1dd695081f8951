"""`brain-doctor`: the daily report. It sends that itself, since the bot may be what is broken."""

import asyncio

from brain import alerts, bot_api, settings
from brain.errors import Reported
from brain.home import Home
from brain.routines.doctor import examine
from brain.store.origin import Channel
from brain.units.logs import start_logging
from brain.units.loops import run_loops

GREETED = "doctor:greeted"


def main() -> None:
    home = Home.open(settings.load())
    start_logging("doctor", home.settings.secrets)
    asyncio.run(run_loops([], lambda: "examining", _report(home)))


async def _report(home: Home) -> None:
    healthy, text = await examine(home)
    if not home.store.recall(GREETED):
        hello = home.words.gettext("Hello! I am your second brain. Send me anything, or /help.")
        text = f"{hello}\n\n{text}"
    if home.admin.channel is Channel.TELEGRAM:
        plain = text.replace("`", "")[:4000]
        await asyncio.to_thread(
            bot_api.call, home.settings, "sendMessage", chat_id=home.admin.chat, text=plain
        )
        home.store.remember(GREETED, True)
    alerts.clear(home, "brain-doctor")
    if not healthy:
        raise Reported("The doctor found faults. `brain doctor` lists them.")
