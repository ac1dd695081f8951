"""Lists and calls our tools in MCP's terms, whatever the transport."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from brain.agent import tools
from brain.errors import BrainError

Json = dict[str, Any]


class _Terse(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


@cache
def _describe(tool: type[tools.Tool], is_shared: bool) -> Json:
    schema = tool.model_json_schema(schema_generator=_Terse)
    if not is_shared:
        schema["properties"].pop("person", None)
    # Each request carries this. A call with an unknown argument is refused all the same.
    del schema["title"], schema["additionalProperties"]
    for argument in schema["properties"].values():
        if not argument.get("default", True):
            del argument["default"]
    description = " ".join(schema.pop("description").split())
    return {"name": tool.name, "description": description, "inputSchema": schema}


class Toolbox:
    """Gives the results of `tools/list` and `tools/call`, as JSON."""

    def __init__(
        self,
        offered: Sequence[type[tools.Tool]],
        run: Callable[[tools.Tool], str],
        is_shared: Callable[[], bool] = bool,
    ) -> None:
        self._offered, self._run, self._is_shared = offered, run, is_shared

    def listing(self) -> Json:
        is_shared = self._is_shared()
        return {"tools": [_describe(tool, is_shared) for tool in self._offered]}

    async def call(self, name: str, arguments: Mapping[str, Any] | None) -> Json:
        failed = False
        try:
            call = tools.parse(name, arguments or {}, self._offered)
            text = await asyncio.to_thread(self._run, call)
        except BrainError as error:
            text, failed = str(error), True
        return {"content": [{"type": "text", "text": text}], "isError": failed}
