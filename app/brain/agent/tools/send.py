from brain.agent.policy import Act
from brain.agent.tools.base import Desk, Tool
from brain.errors import BrainError
from brain.store import outbox

UPLOAD_LIMIT = 50 * 2**20


class SendFile(Tool, frozen=True):
    """Send a note or file from the vault to the owner's chat."""

    name = "send_file"
    path: str

    def act(self, desk: Desk) -> Act:
        return Act.READ

    def run(self, desk: Desk) -> str:
        path = desk.home.vault.locate_note(self.path)
        file = desk.home.vault.root / path
        if "/." in f"/{path}" or not file.is_file():
            raise BrainError(f"There is no file to send at {self.path}.")
        if not 0 < file.stat().st_size <= UPLOAD_LIMIT:
            raise BrainError(
                f"Telegram takes no empty file, and none over {UPLOAD_LIMIT >> 20} MB."
            )
        if desk.origin is None:
            raise BrainError("There is no chat to send it to.")
        outbox.send(desk.home.store, desk.origin, path, file=path)
        return f"Sent {path}."
