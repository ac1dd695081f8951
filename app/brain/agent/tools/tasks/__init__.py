"""The `task` tool."""

from brain.agent.tools.tasks.tool import ManageTask

__all__ = ["ManageTask"]
