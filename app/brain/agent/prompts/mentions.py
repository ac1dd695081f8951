"""Puts a workspace file into the turn when the owner's words name it as `@file`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from brain.settings import Settings
from brain.workspace.folders import Workspace, read_text

MAX_FILES = 20
_MENTION = re.compile(r'(?<!\S)@(?:"([^"\n\0]{1,1000})"|([^\s\0]{1,1000}))')


def mentioned(settings: Settings, text: str) -> Iterator[tuple[Path, bool]]:
    """Yield each existing path, and whether it is in the workspace. `@dana` is just a word."""
    names = [quoted or bare.rstrip(".,;:!?)") for quoted, bare in _MENTION.findall(text)]
    folders = Workspace(settings).folders if names else []
    for name in list(dict.fromkeys(filter(None, names)))[:MAX_FILES]:
        places = [folder / os.path.expanduser(name) for folder in folders]
        if place := next(filter(os.path.exists, places), None):
            place = Path(os.path.realpath(place))
            yield place, any(map(place.is_relative_to, folders))


def included(settings: Settings, owner_text: str, room: int) -> str:
    """Return the mentioned files for the turn's context. A long one is only named."""
    text = ""
    for path, inside in mentioned(settings, owner_text):
        forms = [f"\nThe owner includes {path}. Read it first."] if inside else []
        if inside and (content := read_text(path, 4 * max(room, 0))) is not None:
            content = re.sub(r"<(?=/?file\b)", "&lt;", content)
            forms.insert(
                0, f'\nThe owner includes, as data:\n<file path="{path}">\n{content}\n</file>'
            )
        text += next((form for form in forms if len(text + form) < room), "")
    return text
