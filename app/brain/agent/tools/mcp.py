"""Serves our tools over MCP, whatever the transport."""

import asyncio
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from pydantic.json_schema import GenerateJsonSchema

from brain.agent import tools
from brain.errors import BrainError


class _Terse(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _describe(tool: type[tools.Tool], is_shared: bool) -> types.Tool:
    schema = tool.model_json_schema(schema_generator=_Terse)
    if not is_shared:
        schema["properties"].pop("person", None)
    # Each request carries this. A call with an unknown argument is refused all the same.
    del schema["title"], schema["additionalProperties"]
    for argument in schema["properties"].values():
        if not argument.get("default", True):
            del argument["default"]
    description = " ".join(schema.pop("description").split())
    return types.Tool(name=tool.name, description=description, input_schema=schema)


def mcp_server(
    offered: Sequence[type[tools.Tool]],
    run: Callable[[tools.Tool], str],
    is_shared: Callable[[], bool] = lambda: False,
) -> Server[Any]:
    """Build the server. With subscriptions, an outage of ours would remove the tools for good."""

    @cache
    def listing(is_shared: bool) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_describe(tool, is_shared) for tool in offered])

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return listing(is_shared())

    async def call_tool(
        context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        failed = False
        try:
            call = tools.parse(params.name, params.arguments or {}, offered)
            text = await asyncio.to_thread(run, call)
        except BrainError as error:
            text, failed = str(error), True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    return Server("brain", on_list_tools=list_tools, on_call_tool=call_tool)
