"""Serves the note tools to any MCP client over standard input and output, with no service."""

from collections.abc import Callable

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from brain.agent.tools import notes, query, search
from brain.agent.tools.base import Tool, ToolContext
from brain.agent.tools.mcp import Toolbox
from brain.agent.tools.policy import Exposure, Verdict, verdict
from brain.agent.tools.tasks import ManageTask
from brain.errors import BrainError

READING: list[type[Tool]] = [search.Search, query.Query, search.ReadNote]


async def serve(new_context: Callable[[], ToolContext], *, read_only: bool) -> None:
    """Serve until the input ends. The client acts for the owner, and what would ask is refused."""

    def run(call: Tool) -> str:
        context = new_context()
        if verdict(call.effect(context), Exposure.CLEAN) is not Verdict.RUN:
            raise BrainError("Only the owner can change this file.")
        return call.run(context)

    toolbox = Toolbox(READING if read_only else [*READING, *notes.TOOLS, ManageTask], run)

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate(toolbox.listing())

    async def call_tool(
        context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        result = await toolbox.call(params.name, params.arguments)
        return types.CallToolResult.model_validate(result)

    server = Server("brain", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
