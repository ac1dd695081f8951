from brain.agent.tools.base import Tool, ToolContext
from brain.agent.tools.policy import Effect
from brain.errors import BrainError
from brain.store import outbox

UPLOAD_LIMIT = 50 * 2**20


class SendFile(Tool, frozen=True):
    """Send a note or file from the vault to the owner's chat."""

    name = "send_file"
    path: str

    def act(self, context: ToolContext) -> Effect:
        return Effect.READ

    def run(self, context: ToolContext) -> str:
        path = context.home.vault.locate_note(self.path)
        file = context.home.vault.root / path
        if "/." in f"/{path}" or not file.is_file():
            raise BrainError(f"There is no file to send at {self.path}.")
        if not 0 < file.stat().st_size <= UPLOAD_LIMIT:
            raise BrainError(
                f"Telegram takes no empty file, and none over {UPLOAD_LIMIT >> 20} MB."
            )
        if context.origin is None:
            raise BrainError("There is no chat to send it to.")
        outbox.send(context.home.store, context.origin, path, file=path)
        return f"Sent {path}."
