"""Adds a folder to the workspace, lists its folders, and takes one out."""

import zlib
from pathlib import Path

from brain.commands.base import Command, Group, Reply
from brain.errors import BrainError
from brain.home import Home
from brain.owners import serves_guest
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.text import code
from brain.workspace.folders import Workspace


def run(home: Home, request: Request) -> Reply:
    i18n, workspace, given = home.i18n, Workspace(home.settings), request.argument.strip()
    if serves_guest():
        admin = home.owners.people[0].name
        raise BrainError(i18n.gettext("Only {name} can change that.", name=admin))
    if given.startswith("remove "):
        for folder in workspace.folders:
            if given == _removal(folder):
                workspace.remove(folder)
    elif given.startswith(("/", "~")):
        workspace.add(Path(given))
    elif given:
        raise BrainError(i18n.gettext("Give the folder's full path."))
    if not (folders := dict(enumerate(workspace.folders, 1))):
        return Reply(
            i18n.gettext("There is no workspace. Add a folder with /add_dir PATH."), spent=True
        )
    lines = [i18n.gettext("Workspace:"), "", *(f"{n}. {code(str(f))}" for n, f in folders.items())]
    buttons = [
        [Button(i18n.gettext("Remove {number}", number=n), f"add_dir {_removal(folder)}")]
        for n, folder in folders.items()
    ]
    return Reply("\n".join(lines), buttons, spent=True)


def _removal(folder: Path) -> str:
    """Return the argument that removes a folder: a checksum, as a path may not fit a button."""
    return f"remove {zlib.crc32(bytes(folder))}"


COMMAND = Command(
    run,
    lambda i18n: i18n.gettext("Add a folder to the workspace"),
    takes=r"[/~].*|remove \d+|\S+",
    group=Group.PROJECTS,
)
