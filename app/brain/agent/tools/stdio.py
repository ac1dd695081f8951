"""The note tools for any MCP client, over standard input and output, with no service running."""

from mcp.server.stdio import stdio_server

from brain.agent.tools import notes, search
from brain.agent.tools.base import Tool, ToolContext
from brain.agent.tools.mcp import mcp_server
from brain.agent.tools.policy import Verdict, verdict
from brain.errors import BrainError
from brain.home import Home
from brain.memory.index.database import index_of
from brain.store.changesets import changeset_for
from brain.store.origin import Trust

READING: list[type[Tool]] = [search.Search, search.ReadNote]


async def serve(home: Home, *, read_only: bool) -> None:
    """The client acts for the owner, but there is nobody to ask."""

    def run(call: Tool) -> str:
        if isinstance(call, search.Search):
            call = search.Search(query=call.query, quotes=True)  # Here is no trust to lower.
        context = ToolContext(home, home.writer(changeset_for("mcp")))
        if verdict(call.act(context), Trust.OWNER) is not Verdict.RUN:
            raise BrainError("Only the owner can change this file.")
        return call.run(context)

    index_of(home).watch()
    server = mcp_server(READING if read_only else READING + notes.TOOLS, run)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
