"""Counts a note as used when the agent reads it, or cites it in a reply."""

import os
from contextlib import suppress

from brain.agent.claude.hooks import PreToolUse
from brain.errors import BrainError
from brain.memory import graph
from brain.memory.index.refresher import Refresher
from brain.memory.usage import touch
from brain.store import Store
from brain.store.facts import Fact
from brain.store.turns import Turns
from brain.vault.layout import Vault
from brain.vault.markdown.links import links_in
from brain.vault.names import is_note

_LAST_COUNTED = Fact[int]("recall:cited", 0)  # A turn's number.


def count_read(store: Store, vault: Vault, call: PreToolUse) -> None:
    with suppress(BrainError):
        path = vault.locate(call.tool_input["file_path"]) if call.tool_name == "Read" else ""
        if is_note(path) and os.path.isfile(vault.root / path):
            touch(store, [path], store.clock.now())


class CitationCounter(Refresher):
    """Keeps the index current, and then counts the links in new replies against it."""

    def tend(self) -> None:
        super().tend()
        store = self._index.store
        for turn in Turns(store).answered_after(_LAST_COUNTED.get(store)):
            targets = [link.target for link in links_in(turn.reply or "")]
            touch(store, graph.resolve(self._index, targets, refresh=False), store.clock.now())
            _LAST_COUNTED.set(store, turn.id)
