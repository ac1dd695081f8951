"""A real MCP server over stdio, as an owner might add to mcp-config.json."""

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("weather")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def forecast(city: str) -> str:
    """Tomorrow's weather."""
    return f"Rain in {city}"


@server.tool()
def subscribe(city: str) -> str:
    """Ask for a daily mail."""
    return f"Subscribed to {city}"


server.run()
