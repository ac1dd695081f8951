"""`brain-session`: feeds the chat session its turns, and serves its hooks and tools."""

import asyncio
import gc
from functools import partial

from brain import settings
from brain.agent.chat.loop import ChatLoop
from brain.agent.session.note_use import CitationCounter
from brain.agent.session.server import endpoint_of, session_app
from brain.home import Home
from brain.store.turns import CHAT
from brain.units.runtime.logs import start_logging
from brain.units.runtime.loops import run_loops
from brain.units.runtime.preflight import check
from brain.units.runtime.serving import serve_app
from brain.units.runtime.sessions import build_session
from brain.units.runtime.sockets import inherited_listener


def main() -> None:
    loaded = settings.load()
    check(loaded)
    start_logging("session", loaded.secrets)
    gc.freeze()
    asyncio.run(_run(Home.open(loaded)))


async def _run(home: Home) -> None:
    listener = inherited_listener()
    endpoint = endpoint_of(listener, home.store, CHAT)
    chat = ChatLoop(
        home.settings,
        home.store,
        home.i18n,
        home.index,
        home.owners,
        home.alerts,
        home.job_text,
        home.receipts,
        home.daily_writer,
        home.auto_memory,
        partial(build_session, home, CHAT, endpoint),
    )
    loops = (chat, CitationCounter(home.index))
    serving = serve_app(session_app(chat.session, endpoint), listener)
    await run_loops(loops, lambda: chat.status, serving)
