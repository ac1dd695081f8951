"""`brain-session`: feeds the chat session its turns, and serves its hooks and tools."""

import asyncio
import gc

from brain import settings
from brain.agent.chat.loop import ChatLoop
from brain.agent.prompts.related_notes import IndexAndCitations
from brain.agent.session.server import endpoint_of, serve
from brain.home import Home
from brain.store.turns import CHAT
from brain.units.runtime.logs import start_logging
from brain.units.runtime.loops import run_loops
from brain.units.runtime.preflight import check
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
    chat = ChatLoop(home, endpoint)
    loops = (chat, IndexAndCitations(home))
    await run_loops(loops, lambda: chat.status, serve(chat.session, endpoint, listener))
