"""Completes `/command` and `@file` in the input box."""

import difflib
import os
import re
from collections.abc import Iterator
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from brain import commands
from brain.errors import BrainError
from brain.home import Home
from brain.workspace.folders import Workspace


def check_command(home: Home, text: str) -> None:
    """Raise if the text looks like a mistyped command, to keep it out of the daily note.

    Text that is not close to any command, such as "/tmp is full", is a message.
    """
    if match := re.match(r"/([\w-]{1,40})(\s|$)", text):
        names = _menu(home)
        if match[1] not in names and (near := difflib.get_close_matches(match[1], names, 1, 0.75)):
            raise BrainError(
                home.i18n.gettext(
                    "That was not sent. Did you mean /{name}? Up brings it back.", name=near[0]
                )
            )


def _menu(home: Home) -> dict[str, str]:
    from brain.agent.claude.extensions import Extensions

    return dict.fromkeys(
        Extensions.of(home.settings, home.vault).skills, ""
    ) | commands.interactive_menu(home.i18n)


class Completions(Completer):
    def __init__(self, home: Home) -> None:
        self._home, self._workspace = home, Workspace(home.settings)

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        if re.fullmatch(r"/[\w-]*", typed):
            for name, summary in _menu(self._home).items():
                if name.startswith(typed[1:].replace("_", "-")):
                    yield Completion(f"/{name}", -len(typed), display_meta=summary)
        elif mention := re.search(r'(?<!\S)@("[^"\n]*|[^\s"]*)$', typed[-1000:]):
            for path in sorted(set(self._paths(mention[1].lstrip('"')))):
                # A folder's quotation stays open, so that completion can go on inside it.
                closing = "" if path.endswith("/") else '"'
                text = f'@"{path}{closing}' if " " in path else f"@{path}"
                yield Completion(text, -len(mention[0]), display=path)

    def _paths(self, typed: str) -> Iterator[str]:
        folder, start = os.path.split(typed)
        for top in self._workspace.folders:
            with suppress(OSError, ValueError):
                if (place := (top / folder).resolve()).is_relative_to(top):
                    for entry in os.scandir(place):
                        if entry.name.startswith(start) and (start or entry.name[0] != "."):
                            yield os.path.join(folder, entry.name) + ("/" if entry.is_dir() else "")
