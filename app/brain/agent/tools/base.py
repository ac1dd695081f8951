"""Defines a tool, and what it is given to work with."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from pydantic import BaseModel

from brain.agent.prompts.outside_text import OutsideText
from brain.agent.tools.policy import Effect
from brain.locales import Translator
from brain.memory.index.database import Index
from brain.schedule.describe import JobText
from brain.settings import Settings
from brain.store import Store
from brain.store.origin import Address
from brain.store.turns import ANY_TEXT, CHAT
from brain.text import code, code_block
from brain.vault.layout import Vault
from brain.vault.writer import Writer

PREVIEW_MAX_CHARS = 600
# With more than this to index, a tool answers from what there is.
REFRESH_MAX_BYTES = 4_000_000


@dataclass
class Caller:
    """What the gate knows of the turn that makes a call, and what the call tells the gate."""

    owner_text: str
    is_approved: bool = False  # The owner has pressed Allow for this very call.
    outside: frozenset[str] = frozenset()  # The sources of the outside text that it has read.
    session: str = CHAT
    answer: str | None = None  # What the owner said to this call's question.
    saw_outside_text: bool = False
    found_addresses: set[str] = field(default_factory=set)

    @property
    def may_see_quotes(self) -> bool:
        """Whether its conversation holds such text already."""
        return ANY_TEXT in self.outside


@dataclass(frozen=True)
class ToolContext:
    """What a tool works with. The writer journals under the turn that made the call."""

    settings: Settings
    store: Store
    i18n: Translator
    index: Index
    job_text: JobText
    writer: Writer
    origin: Address | None = None  # The chat that the call is for, if any.
    is_index_kept: bool = False  # A `Refresher` in this process catches up with a large change.
    caller: Caller | None = None  # None for an MCP client of the owner's, which has no turns.

    @property
    def vault(self) -> Vault:
        return self.writer.vault

    @property
    def outside_text(self) -> OutsideText:
        return OutsideText(self.store, self.vault)

    def refresh_index(self) -> bool:
        """Bring the index up to date, or leave much to a `Refresher`; return whether it is."""
        if self.is_index_kept:
            return self.index.refresh_quickly(REFRESH_MAX_BYTES)
        self.index.refresh()
        return True

    def show_outside_text(self) -> None:
        """Tell the gate that this call's result holds outside text."""
        if self.caller:
            self.caller.saw_outside_text = True


class Confirmation(str):
    """A result that only says that a call did what was asked. A reply need not wait for it."""


class Tool(BaseModel, frozen=True, extra="forbid"):
    """One call. The fields are its arguments, and the docstring is what the model reads."""

    name: ClassVar[str]
    # Whether its result is outside text. A tool that says no calls `show_outside_text` when it is.
    returns_outside_text: ClassVar[bool] = True

    def question(self, context: ToolContext) -> str:
        """Say in the owner's words what it would do, for when they are asked."""
        return context.i18n.gettext("Use {tool}", tool=code(self.name))

    def subject(self, context: ToolContext) -> str | None:
        """Return the path of the note that it would change."""
        return None

    @abstractmethod
    def effect(self, context: ToolContext) -> Effect:
        """Return its row in the gate's table. This must change nothing."""

    @abstractmethod
    def run(self, context: ToolContext) -> str:
        """Do it, and say what happened. A `BrainError` goes back to the model as it is.

        Any result but a `Confirmation` costs another request, so that the model reads it.
        """


def preview(text: str) -> str:
    """Show the start of a text in a question. The exact call, folded beneath it, has the rest."""
    return code_block(text[:PREVIEW_MAX_CHARS]) + ("\n…" if len(text) > PREVIEW_MAX_CHARS else "")
