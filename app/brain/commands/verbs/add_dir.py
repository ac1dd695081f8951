"""Adds a folder to the workspace, lists its folders, and takes one out."""

import zlib
from pathlib import Path

from brain.agent.workspace import Workspace
from brain.commands.base import Command, Reply
from brain.errors import BrainError
from brain.home import Home
from brain.markup import code
from brain.store.outbox import Button
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    words, workspace, given = home.words, Workspace(home.settings), request.argument.strip()
    if given.startswith("remove "):
        for folder in workspace.folders:
            if given == _removal(folder):
                workspace.remove(folder)
    elif given.startswith(("/", "~")):
        workspace.add(Path(given))
    elif given:
        raise BrainError(words.gettext("Give the folder's full path."))
    if not (folders := dict(enumerate(workspace.folders, 1))):
        return Reply(
            words.gettext("There is no workspace. Add a folder with /add_dir PATH."), spent=True
        )
    lines = [words.gettext("Workspace:"), "", *(f"{n}. {code(str(f))}" for n, f in folders.items())]
    buttons = [
        [Button(words.gettext("Remove {number}", number=n), f"add_dir {_removal(folder)}")]
        for n, folder in folders.items()
    ]
    return Reply("\n".join(lines), buttons, spent=True)


def _removal(folder: Path) -> str:
    """A path may not fit in a button."""
    return f"remove {zlib.crc32(bytes(folder))}"


COMMAND = Command(run, lambda words: words.gettext("Add a folder to the workspace"))
