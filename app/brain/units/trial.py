"""`brain-trial`: starts Claude Code once, so that a deploy can tell whether a release works.

It has a pane of its own and sends no prompt, so it costs nothing and leaves the conversation alone.
"""

import asyncio
import logging
import socket
import sys
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from brain import settings
from brain.agent.claude.launch import Endpoint
from brain.agent.claude.pane.client import PaneError
from brain.agent.session.mcp_route import mcp_route
from brain.agent.session.process import ClaudeProcess, NotReady
from brain.agent.tools import TOOLS
from brain.agent.tools.mcp import Toolbox
from brain.errors import BrainError
from brain.home import Home
from brain.units.runtime.logs import start_logging

log = logging.getLogger(__name__)


def main() -> None:
    loaded = settings.load()
    start_logging("trial", loaded.secrets)
    try:
        asyncio.run(_start_once(Home.open(loaded)))
    except BrainError as error:
        # With no prompt sent, the screen holds none of the owner's words.
        screen = error.screen.strip() if isinstance(error, NotReady) else ""
        log.error("%s\n%s", error, screen)
        sys.exit(1)


async def _start_once(home: Home) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    endpoint = Endpoint(listener.getsockname()[1], "trial")
    parts = (home.settings, home.store, home.index, home.i18n, home.alerts)
    claude = ClaudeProcess(*parts, "trial", endpoint)

    async def hook(request: Request) -> Response:
        claude.on_session_start()
        return Response()

    tools = mcp_route(Toolbox(TOOLS, run=lambda call: ""), claude.on_tools_listed)
    app = Starlette(routes=[tools, Route("/hook", hook, methods=["POST"])])
    server = uvicorn.Server(uvicorn.Config(app, ws="none", log_config=None, access_log=False))
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await claude.make_ready(unless=lambda: False)
    finally:
        with suppress(PaneError):
            await claude.stop()
        server.should_exit = True
        await serving
