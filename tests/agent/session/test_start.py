"""Real Claude Code, started against a server that is slow to list its tools."""

import asyncio
import socket

import uvicorn
from starlette.responses import Response
from starlette.routing import Route, Router

from brain.agent.claude.launch import Endpoint
from brain.agent.session.mcp_route import mcp_route
from brain.agent.session.process import ClaudeProcess
from brain.agent.tools import TOOLS
from brain.agent.tools.mcp import Toolbox
from brain.home import Home
from brain.settings import Settings


def test_the_first_request_has_our_tools_however_late_they_come(brain):
    home = Home.open(Settings.of(brain.env, brain.folder / ".env"))
    listener = socket.create_server(("127.0.0.1", 0))
    parts = (home.settings, home.store, home.index, home.i18n, home.alerts)
    claude = ClaudeProcess(*parts, "slow", Endpoint(listener.getsockname()[1], "token"))
    accepted = asyncio.Event()

    async def hook(request):
        match (await request.json()).get("hook_event_name"):
            case "SessionStart":
                claude.on_session_start()
            case "UserPromptSubmit":
                accepted.set()
        return Response()

    tools = mcp_route(Toolbox(TOOLS, str), claude.on_tools_listed)
    routes = Router([tools, Route("/hook", hook, methods=["POST"])])

    async def slowly(scope, receive, send):
        await asyncio.sleep(2 if scope.get("path") == "/mcp" else 0)
        await routes(scope, receive, send)

    async def first_request():
        server = uvicorn.Server(uvicorn.Config(slowly, ws="none", log_config=None))
        serving = asyncio.create_task(server.serve([listener]))
        try:
            await claude.make_ready(unless=lambda: False)
            await claude.paste("File this at once")
            await claude.submit(accepted)
            return await asyncio.to_thread(brain.model.wait_asked, "File this at once")
        finally:
            await claude.stop()
            server.should_exit = True
            await serving

    assert "mcp__brain__append_note" in asyncio.run(first_request()).tools
