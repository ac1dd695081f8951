"""The tools of the `brain` MCP server. Each is sent with every request: keep them few and short."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from brain.agent.tools import agenda, jobs, notes, plan, query, search, send, talk, web
from brain.agent.tools.base import Tool
from brain.agent.tools.tasks import ManageTask
from brain.errors import BrainError

__all__ = ["TOOLS", "Tool", "parse"]

TOOLS: list[type[Tool]] = [
    search.Search,
    query.Query,
    agenda.ListAgenda,
    *notes.TOOLS,
    send.SendFile,
    *talk.TOOLS,
    web.SearchWeb,
    plan.KeepPlan,
    ManageTask,
    jobs.Schedule,
    jobs.ManageJobs,
]


def parse(name: str, arguments: Mapping[str, Any], offered: Sequence[type[Tool]] = TOOLS) -> Tool:
    tool = next((tool for tool in offered if tool.name == name), None)
    if tool is None:
        raise BrainError(f"There is no tool named {name}.")
    try:
        return tool.model_validate(arguments)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise BrainError("; ".join(faults)) from None
