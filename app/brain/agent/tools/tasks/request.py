"""The arguments of the task tool."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel

from brain.errors import BrainError
from brain.text import one_line
from brain.vault.tasks import Priority
from brain.vault.tasks.adding import Details


class TaskRequest(BaseModel, frozen=True):
    action: Literal["add", "tick", "untick", "cancel", "reschedule", "move"]
    text: str
    note: str = ""
    heading: str = ""
    day: str = ""
    time: str = ""
    repeat: str = ""
    priority: Literal["", "high", "low"] = ""
    to: str = ""
    person: str = ""

    def details(self) -> Details:
        try:
            day = dt.date.fromisoformat(self.day) if self.day else None
            hour, minute = self.time.split(":")[:2] if self.time else ("", "")
            time = dt.time(int(hour), int(minute)) if self.time else None
        except (ValueError, OverflowError):
            raise BrainError("Write a real day like 2027-01-08, and a time like 14:30.") from None
        priority = Priority(self.priority) if self.priority else None
        return Details(day, time, one_line(self.repeat), priority)

    def check(self) -> None:
        """Refuse what would be passed over, since the model would take it for done."""
        details = ["day", "time", "repeat", "priority"]
        takes = {
            "add": [*details, "heading", "person"],
            "reschedule": details,
            "move": ["to", "heading"],
        }
        given = [name for name in (*details, "heading", "to", "person") if getattr(self, name)]
        if extra := [name for name in given if name not in takes.get(self.action, [])]:
            raise BrainError(f"To {self.action} takes no {' or '.join(extra)}.")
        if self.action == "reschedule" and not given:
            raise BrainError("Give the new day, time, repeat or priority.")
        if self.action == "move" and not self.to:
            raise BrainError("Give the note to move it `to`.")
