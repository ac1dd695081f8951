"""The tool that sends a file to the chat."""

from brain.agent.tools.base import Confirmation, Tool, ToolContext
from brain.agent.tools.policy import Effect
from brain.errors import BrainError
from brain.store.outbox import Outbox
from brain.vault.names import is_hidden


class SendFile(Tool, frozen=True):
    """Send a note or file from the vault to the owner's chat."""

    name = "send_file"
    returns_outside_text = False
    path: str

    def effect(self, context: ToolContext) -> Effect:
        return Effect.READ

    def run(self, context: ToolContext) -> str:
        path = context.vault.locate_note(self.path)
        file = context.vault.root / path
        if is_hidden(path) or not file.is_file():
            raise BrainError(f"There is no file to send at {self.path}.")
        if context.origin is None:
            raise BrainError("There is no chat to send it to.")
        channel = context.origin.capabilities
        if not channel.takes_file(file.stat().st_size):
            limit = channel.max_upload_mb
            raise BrainError(f"{channel.title} takes no empty file, and none over {limit} MB.")
        Outbox(context.store).send(context.origin, path, file=path)
        return Confirmation(f"Sent {path}.")
