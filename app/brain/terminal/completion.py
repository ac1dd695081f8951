"""Completion in the input box: `/command` and `@file`."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from brain.agent.workspace import Workspace


class Completions(Completer):
    def __init__(self, workspace: Workspace, commands: Mapping[str, str]) -> None:
        self._workspace, self._commands = workspace, commands

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        if re.fullmatch(r"/[\w-]*", typed):
            for name, summary in self._commands.items():
                if name.startswith(typed[1:]):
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
                            yield os.path.join(folder, entry.name) + "/" * entry.is_dir()
