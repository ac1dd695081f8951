"""Asks the owner about possible duplicates, one pair at a time, and carries out the answer."""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

from brain.locales import Translator
from brain.memory.graph import Graph
from brain.memory.index.columns import AMONG
from brain.memory.index.database import Index
from brain.memory.upkeep.decisions import Decisions, Outcome
from brain.memory.upkeep.difference import describe_difference
from brain.memory.upkeep.duplicates import DuplicateFinder, Duplicates, Reason, is_backup
from brain.memory.upkeep.merging import merge_notes
from brain.store.facts import Fact
from brain.store.outbox import Button, Buttons
from brain.text import code
from brain.vault.errors import VaultError
from brain.vault.writer import Writer

# The pairs that wait for an answer, as upkeep last found them. Each search replaces them.
_QUEUE = Fact[list[Duplicates]]("upkeep:proposals", [])
# The key of the pair that was last put to the owner.
_ASKED = Fact[str]("upkeep:asked", "")


class Question(NamedTuple):
    text: str
    buttons: Buttons


class Proposals:
    def __init__(self, index: Index, i18n: Translator) -> None:
        self._index, self._store, self._i18n = index, index.store, i18n
        self._decisions = Decisions(index.store)

    def search(self) -> None:
        """Fill the queue from the vault as it is now."""
        graph = Graph.of(self._index)
        finder = DuplicateFinder(self._index, graph)
        pairs = finder.exact()
        self._decisions.learn_from_undos()
        self.replace_queue(self._decisions.apply(graph, pairs + finder.similar(pairs)))

    def replace_queue(self, pairs: Sequence[Duplicates]) -> None:
        """Queue these pairs. A backup folder can make thousands, so its pairs come last."""
        _QUEUE.set(self._store, sorted(pairs, key=lambda pair: is_backup(pair.paths[1])))

    def waiting(self) -> list[Duplicates]:
        """Return the queued pairs whose notes are both still there, by the index as it is."""
        queue = _QUEUE.get(self._store)
        sql = f"SELECT path FROM notes WHERE path {AMONG}"
        wanted = json.dumps([path for pair in queue for path in pair.paths])
        there = {path for (path,) in self._index.rows(sql, wanted, refresh=False)}
        return [pair for pair in queue if there.issuperset(pair.paths)]

    def is_waiting_for_answer(self) -> bool:
        return self.find(_ASKED.get(self._store)) is not None

    def find(self, key: str) -> Duplicates | None:
        """Return the queued pair that a button names."""
        return next((pair for pair in _QUEUE.get(self._store) if _key(pair.paths) == key), None)

    def next_question(self) -> Question | None:
        """Return the question about the first pair that still needs an answer."""
        graph = Graph.of(self._index)
        with self._store.transaction():
            live = (p for p in _QUEUE.get(self._store) if set(p.paths) <= graph.notes.keys())
            _QUEUE.set(self._store, queue := self._decisions.apply(graph, live))
        return self.question(queue[0]) if queue else None

    def question(self, pair: Duplicates) -> Question:
        """Return the question about a pair, and count it as asked."""
        i18n, key = self._i18n, _key(pair.paths)
        texts = {path: self._index.vault.peek(path) for path in pair.paths}
        keep, other = map(code, pair.paths)
        title = i18n.gettext("**Are these one note?**")
        parts = [
            f"{title} {self.why(pair.reason)}\n{keep}\n{other}",
            describe_difference(i18n, texts),
            i18n.gettext("Merge keeps the first, adds what it lacks, and trashes the second."),
        ]
        if more := len(_QUEUE.get(self._store)) - 1:
            parts[-1] += " " + i18n.gettext("Pairs after this one: {count}.", count=more)
        _ASKED.set(self._store, key)
        return Question("\n\n".join(parts), [self.buttons(pair, [*texts.values()])])

    def buttons(self, pair: Duplicates, shown: Sequence[str]) -> list[Button]:
        """Return Merge and Keep both. Merge holds only while the notes are as they were `shown`."""
        i18n, key = self._i18n, _key(pair.paths)
        merge = Button(i18n.gettext("Merge"), f"duplicates merge {key} {_key(shown)}")
        return [merge, Button(i18n.gettext("Keep both"), f"duplicates keep {key}")]

    def has_changed(self, pair: Duplicates, shown: str) -> bool:
        """Return whether the notes differ from those whose key the Merge button carries."""
        return _key([self._index.vault.peek(path) for path in pair.paths]) != shown

    def keep_both(self, pair: Duplicates, graph: Graph) -> None:
        self._decisions.add(graph, pair, Outcome.KEPT)
        self._dequeue(pair)

    def merge(self, pair: Duplicates, graph: Graph, writer: Writer) -> None:
        self._dequeue(pair)
        merge_approved(self._index, self._i18n, writer, graph, pair.paths)

    def _dequeue(self, pair: Duplicates) -> None:
        with self._store.transaction():
            _QUEUE.set(self._store, [each for each in _QUEUE.get(self._store) if each != pair])

    def why(self, reason: Reason) -> str:
        i18n = self._i18n
        return {
            Reason.TEXT: i18n.gettext("They have the same text."),
            Reason.IDENTITY: i18n.gettext("They share an e-mail, a phone or a Telegram name."),
            Reason.NAME: i18n.gettext("They share a name or an alias."),
            Reason.SIMILAR: i18n.gettext("They have nearly the same text."),
        }[reason]


def merge_approved(
    index: Index, i18n: Translator, writer: Writer, graph: Graph, paths: Sequence[str]
) -> None:
    """Merge notes into the first, at the owner's word. If they undo it, it is not proposed."""
    if failures := merge_notes(index, i18n, writer, graph, [paths]):
        raise VaultError(" ".join(map(i18n.translate, failures.values())))
    for other in paths[1:]:
        pair = Duplicates((paths[0], other), Reason.SIMILAR)
        Decisions(index.store).add(graph, pair, Outcome.APPROVED, writer.changeset)


def _key(texts: Sequence[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
