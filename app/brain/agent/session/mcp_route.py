"""Answers Claude Code's MCP requests over HTTP, each with one JSON response.

The session never ends, and the MCP library would add a third to its memory. Its only client is
the pinned Claude Code, which needs just the methods here. No change of tools is ever announced:
with a subscription, an outage of ours would remove the tools for good.
"""

import logging
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from brain.agent.tools.mcp import Json, Toolbox

MAX_BYTES = 4 * 2**20
# The protocol's versions with and without the `initialize` handshake.
HANDSHAKE_VERSION, VERSION = "2025-11-25", "2026-07-28"
INVALID_REQUEST, NO_SUCH_METHOD, INTERNAL_ERROR = -32600, -32601, -32603
_SERVER = {"name": "brain", "version": ""}
_CAPABILITIES: Json = {"capabilities": {"tools": {"listChanged": False}}}
_NOT_CACHED: Json = {"cacheScope": "private", "ttlMs": 0}

log = logging.getLogger(__name__)


class _Params(BaseModel):
    name: str = ""
    arguments: dict[str, Any] | None = None


class _Call(BaseModel):
    method: str
    id: int | str | None = None  # A notification has none.
    params: _Params = _Params()


def mcp_route(toolbox: Toolbox, on_listed: Callable[[], None]) -> Route:
    async def respond(request: Request) -> Response:
        try:
            call = _Call.model_validate_json(await request.body())
        except (ValueError, ClientDisconnect):
            return _error(None, INVALID_REQUEST, "Invalid request", status=400)
        if call.id is None:
            return Response(status_code=202)
        try:
            if (result := await _result(toolbox, call)) is None:
                return _error(call.id, NO_SUCH_METHOD, "Method not found")
            result["resultType"] = "complete"
            if call.method == "tools/list":
                on_listed()
            return JSONResponse({"jsonrpc": "2.0", "id": call.id, "result": result})
        except Exception:
            log.exception("%s failed", call.method)
            return _error(call.id, INTERNAL_ERROR, "Internal server error")

    return Route("/mcp", respond, methods=["POST"], max_body_size=MAX_BYTES)


async def _result(toolbox: Toolbox, call: _Call) -> Json | None:
    match call.method:
        case "tools/call":
            return await toolbox.call(call.params.name, call.params.arguments)
        case "tools/list":
            return toolbox.listing() | _NOT_CACHED
        case "server/discover":
            return _CAPABILITIES | _NOT_CACHED | {"supportedVersions": [VERSION]}
        case "initialize":
            return _CAPABILITIES | {"protocolVersion": HANDSHAKE_VERSION, "serverInfo": _SERVER}
        case "ping":
            return {}
    return None


def _error(call: int | str | None, code: int, message: str, status: int = 200) -> Response:
    error = {"code": code, "message": message}
    return JSONResponse({"jsonrpc": "2.0", "id": call, "error": error}, status)
