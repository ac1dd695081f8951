"""`brain-session`: feeds the chat session its turns, and serves its hooks and tools."""

import asyncio
import gc

from brain import settings
from brain.agent.chat import Chat
from brain.agent.recall import Recall
from brain.agent.server import endpoint_of, serve
from brain.agent.turns import CHAT
from brain.home import Home
from brain.units.logs import start_logging
from brain.units.loops import run_loops
from brain.units.preflight import check
from brain.units.sockets import inherited_listener


def main() -> None:
    loaded = settings.load()
    check(loaded)
    start_logging("session", loaded.secrets)
    gc.freeze()
    asyncio.run(_run(Home.open(loaded)))


async def _run(home: Home) -> None:
    listener = inherited_listener()
    endpoint = endpoint_of(listener, home.store, CHAT)
    chat = Chat(home, endpoint)
    loops = (chat, Recall(home))
    await run_loops(loops, lambda: chat.status, serve(chat.session, endpoint, listener))
