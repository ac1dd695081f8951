"""`brain-web`: serves the web app. Its first caller starts it, and it ends when idle."""

import asyncio
import gc

from brain import settings
from brain.channels.web.app import web_app
from brain.channels.web.idle import Idle
from brain.home import Home
from brain.units.runtime.logs import start_logging
from brain.units.runtime.loops import run_loops
from brain.units.runtime.serving import serve_app
from brain.units.runtime.sockets import inherited_listener


def main() -> None:
    home = Home.open(settings.load())
    start_logging("web", home.settings.secrets)
    asyncio.run(_run(home))


async def _run(home: Home) -> None:
    home.index.watch()
    app = Idle(web_app(home))
    gc.freeze()
    serving = serve_app(app, inherited_listener(), keep_alive=150)
    await run_loops([], lambda: "serving", serving, app.wait())
