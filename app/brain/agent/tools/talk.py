"""The tools by which the agent speaks with the owner."""

from pydantic import Field

from brain.agent.prompts import hand_off
from brain.agent.tools.base import Confirmation, Tool, ToolContext
from brain.agent.tools.policy import Effect
from brain.errors import BrainError
from brain.store.turns import Turns


class _TalkTool(Tool, frozen=True):
    returns_outside_text = False

    def effect(self, context: ToolContext) -> Effect:
        return Effect.READ


class Reply(_TalkTool, frozen=True):
    """Your reply to the owner. Send it with your last changes: if they all succeed, it ends the
    turn. Otherwise it is dropped, and you go on.
    """

    name = "reply"
    text: str

    def run(self, context: ToolContext) -> str:
        if not self.text.strip():
            raise BrainError("The reply is empty.")
        # The session sends it, once it has seen how the other calls ended.
        return Confirmation("Not sent yet.")


class Ask(_TalkTool, frozen=True):
    """Wait for the owner to choose, or to answer in words. Only when you cannot go on without."""

    name = "ask"
    text: str
    options: tuple[str, ...] = Field(min_length=2, max_length=6)

    def run(self, context: ToolContext) -> str:
        # The gate has asked already: a hook may wait for minutes, and a call may not.
        if not (context.caller and context.caller.answer):
            raise BrainError("The owner did not answer.")
        return f"The owner answered: {context.caller.answer}"


class History(_TalkTool, frozen=True):
    """The latest exchanges in full, when the owner means one that the hand-off cuts or lacks."""

    name = "history"

    def run(self, context: ToolContext) -> str:
        assert context.caller
        turns = Turns(context.store, context.caller.session).hand_off(hand_off.MAX_RECALLED)
        if any(turn.outside for turn in turns):
            context.show_outside_text()
        return hand_off.in_full(turns) or "There are none."


TOOLS: list[type[Tool]] = [Reply, Ask, History]
