from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel

from brain.agent.tools.policy import Effect
from brain.home import Home
from brain.store.origin import Address
from brain.vault.writer import Writer


@dataclass(frozen=True)
class ToolContext:
    """What a tool works with. The writer journals under the turn that made the call."""

    home: Home
    writer: Writer
    origin: Address | None = None  # The chat that the call is for, if any.


class Tool(BaseModel, frozen=True, extra="forbid"):
    """One call. The fields are its arguments, and the docstring is what the model reads."""

    name: ClassVar[str]

    @abstractmethod
    def act(self, context: ToolContext) -> Effect:
        """Its row in the gate's table. This must change nothing."""

    @abstractmethod
    def run(self, context: ToolContext) -> str:
        """Do it, and say what happened. A `BrainError` goes back to the model as it is."""
