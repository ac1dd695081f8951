"""What every tool is made of."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel

from brain.agent.tools.policy import Effect
from brain.memory.index.database import Index
from brain.schedule.describe import JobText
from brain.settings import Settings
from brain.store import Store
from brain.store.origin import Address
from brain.vault.layout import Vault
from brain.vault.writer import Writer


@dataclass(frozen=True)
class ToolContext:
    """What a tool works with. The writer journals under the turn that made the call."""

    settings: Settings
    store: Store
    index: Index
    job_text: JobText
    writer: Writer
    origin: Address | None = None  # The chat that the call is for, if any.
    is_index_kept: bool = False  # A `Refresher` in this process catches up with a large change.

    @property
    def vault(self) -> Vault:
        return self.writer.vault


class Tool(BaseModel, frozen=True, extra="forbid"):
    """One call. The fields are its arguments, and the docstring is what the model reads."""

    name: ClassVar[str]

    @abstractmethod
    def effect(self, context: ToolContext) -> Effect:
        """Return its row in the gate's table. This must change nothing."""

    @abstractmethod
    def run(self, context: ToolContext) -> str:
        """Do it, and say what happened. A `BrainError` goes back to the model as it is."""
