"""Asks one MCP server which of its tools only read. Claude Code's hooks do not say.

It runs inside tmux, as the agent's user, which is where Claude Code starts that server too.
usage: python -m brain.agent.claude.pane.read_only_tools MCP_CONFIG SERVER
"""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

from mcp import ClientSessionGroup, StdioServerParameters
from mcp.client.session_group import ServerParameters, SseServerParameters, StreamableHttpParameters

TIMEOUT_SECONDS = 15


async def read_only_tools(server: dict[str, Any]) -> list[str]:
    kind: type[ServerParameters] = StdioServerParameters
    if server["type"] != "stdio":
        kind = SseServerParameters if server["type"] == "sse" else StreamableHttpParameters
    async with asyncio.timeout(TIMEOUT_SECONDS), ClientSessionGroup() as group:
        await group.connect_to_server(kind.model_validate(server))
        tools = list(group.tools.values())
    return [tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint]


if __name__ == "__main__":
    servers = json.loads(Path(sys.argv[1]).read_bytes())["mcpServers"]
    print(json.dumps(asyncio.run(read_only_tools(servers[sys.argv[2]]))))
