"""The tools that change notes."""

from brain.agent.tools.base import Tool
from brain.agent.tools.notes.moving import MoveNote, TrashNote
from brain.agent.tools.notes.writing import AppendNote, EditNote, SetProperties, WriteNote

__all__ = ["TOOLS", "AppendNote", "EditNote", "MoveNote", "SetProperties", "TrashNote", "WriteNote"]

TOOLS: list[type[Tool]] = [WriteNote, EditNote, AppendNote, SetProperties, MoveNote, TrashNote]
