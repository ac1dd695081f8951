"""Our own MCP route, against the protocol's reference client."""

import asyncio

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from starlette.routing import Router

from brain.agent.session.mcp_route import MAX_BYTES, mcp_route
from brain.agent.tools import TOOLS
from brain.agent.tools.mcp import Toolbox
from brain.errors import BrainError

URL = "http://127.0.0.1/mcp"


def run(call):
    if call.query == "refuse":
        raise BrainError("Not now.")
    return {"найди": "Нашёл."}[call.query]


def http():
    return httpx2.AsyncClient(
        transport=httpx2.ASGITransport(Router([mcp_route(Toolbox(TOOLS, run), lambda: None)]))
    )


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_reference_client_lists_and_calls(mode, version):
    async def talk():
        async with Client(streamable_http_client(URL, http_client=http()), mode=mode) as client:

            async def search(**arguments):
                result = await client.call_tool("search", arguments)
                return result.is_error, result.content[0].text

            assert client.protocol_version == version
            assert [t.name for t in (await client.list_tools()).tools] == [t.name for t in TOOLS]
            assert await search(query="найди") == (False, "Нашёл.")
            assert await search(query="refuse") == (True, "Not now.")
            assert await search() == (True, "query: Field required")
            with pytest.raises(MCPError, match="Internal"):
                await search(query="crash")
            with pytest.raises(MCPError, match="not found"):
                await client.list_prompts()

    asyncio.run(talk())


def test_what_is_not_a_request_is_refused():
    async def statuses():
        bodies = [b"{", b"[]", b'{"id": 1}', b" " * (MAX_BYTES + 1)]
        answers = [await http().post(URL, content=body) for body in bodies]
        return [answer.status_code for answer in [*answers, await http().get(URL)]]

    assert asyncio.run(statuses()) == [400, 400, 400, 413, 405]
