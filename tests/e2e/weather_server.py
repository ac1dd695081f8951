"""A real MCP server over stdio, as an owner might add to mcp-config.json."""

from mcp.server import MCPServer

server = MCPServer("weather")


@server.tool()
def forecast(city: str) -> str:
    """Tomorrow's weather."""
    return f"Rain in {city}"


server.run()
