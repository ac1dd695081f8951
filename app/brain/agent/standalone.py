"""The note tools for any MCP client, over standard input and output, with no service running."""

from mcp.server.stdio import stdio_server

from brain.agent.mcp_server import mcp_server
from brain.agent.policy import Verdict, verdict
from brain.agent.tools import notes, search
from brain.agent.tools.base import Desk, Tool
from brain.errors import BrainError
from brain.home import Home
from brain.memory.index import index_of
from brain.store.origin import Trust
from brain.vault.changesets import changeset_for

READING: list[type[Tool]] = [search.Search, search.ReadNote]


async def serve(home: Home, *, read_only: bool) -> None:
    """The client acts for the owner, but there is nobody to ask."""

    def run(call: Tool) -> str:
        if isinstance(call, search.Search):
            call = search.Search(query=call.query, quotes=True)  # Here is no trust to lower.
        desk = Desk(home, home.writer(changeset_for("mcp")))
        if verdict(call.act(desk), Trust.OWNER) is not Verdict.RUN:
            raise BrainError("Only the owner can change this file.")
        return call.run(desk)

    index_of(home).watch()
    server = mcp_server(READING if read_only else READING + notes.TOOLS, run)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
