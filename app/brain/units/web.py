"""`brain-web`: serves the web app. Its first caller starts it, and it ends when idle."""

import asyncio
import gc

from brain import settings
from brain.channels.delivery import Delivery
from brain.channels.loops import shared_loops
from brain.channels.web.app import web_app
from brain.channels.web.idle import Idle
from brain.channels.web.waking import has_work
from brain.home import Home
from brain.units.runtime.logs import start_logging
from brain.units.runtime.loops import Loop, run_loops
from brain.units.runtime.recoveries import Recoveries
from brain.units.runtime.serving import serve_app
from brain.units.runtime.sockets import inherited_listener


def main() -> None:
    home = Home.open(settings.load())
    start_logging("web", home.settings.secrets)
    asyncio.run(_run(home))


async def _run(home: Home) -> None:
    home.index.watch()
    app = web_app(home)
    channel, idle = app.state.channel, Idle(app)
    delivery = Delivery(home.store, home.i18n, home.alerts, channel)
    loops: list[Loop] = [*shared_loops(home, channel, delivery)]
    if not home.settings.bots:
        loops.append(Recoveries(home.alerts))

    async def until_idle() -> None:
        try:
            await idle.wait(lambda: has_work(home.store))
        finally:
            channel.close()

    gc.freeze()
    serving = serve_app(idle, inherited_listener(), keep_alive=150)
    await run_loops(loops, lambda: "serving", serving, until_idle())
