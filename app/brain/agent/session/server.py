"""Serves a session's hooks and MCP tools, on one loopback port behind a bearer token."""

import hmac
import secrets
import socket

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from brain.agent.claude.hooks import parse_event
from brain.agent.claude.launch import Endpoint
from brain.agent.session.mcp_route import mcp_route
from brain.agent.session.session import Session
from brain.agent.tools import TOOLS
from brain.agent.tools.mcp import Toolbox
from brain.store import Store
from brain.store.facts import Fact

_TOKEN = Fact[str]("{}:token", "")  # For each session.


def endpoint_of(listener: socket.socket, store: Store, session: str) -> Endpoint:
    """Return the session's port and token. The token outlives our restarts, as Claude Code does."""
    token = _TOKEN.of(session)
    if not token.get(store):
        token.set(store, secrets.token_urlsafe(32))
    return Endpoint(listener.getsockname()[1], token.get(store))


def session_app(session: Session, endpoint: Endpoint) -> ASGIApp:
    async def hook(request: Request) -> Response:
        try:
            event = parse_event(await request.json())
        except (ValueError, ClientDisconnect):  # Such as from a Claude Code that just ended.
            return Response(status_code=400)
        return JSONResponse(await session.hook(event))

    toolbox = Toolbox(TOOLS, session.run_tool, session.is_shared)
    tools = mcp_route(toolbox, session.claude.on_tools_listed)
    app = Router([tools, Route("/hook", hook, methods=["POST"])])

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            given = Headers(scope=scope).get("authorization", "")
            if not hmac.compare_digest(given.encode(), endpoint.header.encode()):
                return await Response(status_code=403)(scope, receive, send)
        return await app(scope, receive, send)

    return guarded
