"""Merges what cannot be two notes, proposes the rest, mends links, and renews the maps."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from brain.locales import Translator
from brain.memory import usage
from brain.memory.graph import Graph
from brain.memory.index.database import Index
from brain.memory.upkeep import health, maps, repair
from brain.memory.upkeep.decisions import Decisions, Outcome
from brain.memory.upkeep.duplicates import DuplicateFinder, Duplicates
from brain.memory.upkeep.health import Problem
from brain.memory.upkeep.merging import merge_notes
from brain.memory.upkeep.note_names import loose_key
from brain.memory.upkeep.proposals import Proposals
from brain.memory.upkeep.repair import Repair
from brain.vault.errors import VaultError
from brain.vault.journal import Journal, Role
from brain.vault.writer import Writer

# A merge can make another certain, as when two notes differed only in their links to the twins.
MAX_ROUNDS = 10


@dataclass
class TidyReport:
    """Lists what was done or, in a dry run, would be."""

    merged: list[Duplicates] = field(default_factory=list)
    repaired: list[Repair] = field(default_factory=list)
    maps: list[str] = field(default_factory=list)
    proposals: list[Duplicates] = field(default_factory=list)
    orphans: list[str] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)


def tidy(index: Index, i18n: Translator, writer: Writer | None = None) -> TidyReport:
    """Tidy the vault, all in the writer's changeset. Without a writer it is a dry run."""
    done, graph, decisions = TidyReport(), Graph.of(index), Decisions(index.store)
    decisions.learn_from_undos()
    for _ in range(MAX_ROUNDS):
        finder = DuplicateFinder(index, graph)
        found = finder.exact()
        _remember_restored(index, graph, found)
        pairs = decisions.apply(graph, found)
        certain = _mergeable_together([pair for pair in pairs if pair.certain])
        if writer is None:
            done.merged, done.repaired = certain, repair.repairs(graph, decisions.undone_repairs())
            break
        before = len(done.merged) + len(done.repaired)
        _merge(index, i18n, writer, graph, certain, done)
        if len(done.merged) + len(done.repaired) == before:
            _repair(index, writer, graph, done)
        if len(done.merged) + len(done.repaired) == before:
            break
        graph = Graph.of(index)
    gone = {pair.paths[1] for pair in done.merged}
    similar = DuplicateFinder(index, graph).similar(found)
    done.proposals = [
        replace(pair, certain=False)
        for pair in pairs + decisions.apply(graph, similar)
        if gone.isdisjoint(pair.paths)
    ]
    if writer:
        Proposals(index, i18n).replace_queue(done.proposals)
    done.maps = _renew_maps(index, i18n, writer, graph, done.failed)
    done.orphans = health.orphans(index)
    done.failed = list(dict.fromkeys(done.failed))
    return done


def _renew_maps(
    index: Index, i18n: Translator, writer: Writer | None, graph: Graph, failed: list[Problem]
) -> list[str]:
    changes = maps.changes(index, i18n, graph)
    if writer is None:
        return list(changes)
    renewed = []
    for path, text in changes.items():
        with _recording_failure(failed, path):
            if text is None:
                writer.trash(path)
            elif path in graph.files:
                writer.rewrite(path, partial(_if_ours, text))
            else:
                writer.create(path, text)
            renewed.append(path)
    return renewed


def _if_ours(text: str, old: str) -> str:
    return text if maps.is_ours(old) else old


def _remember_restored(index: Index, graph: Graph, pairs: list[Duplicates]) -> None:
    """Record as undone the merges that the journal alone knows of: those of version 0.1.0."""
    decisions, certain = Decisions(index.store), [pair for pair in pairs if pair.certain]
    trashed = Journal(index.store).trashed_by(Role.UPKEEP) if certain else []
    restored = {note.path for note in trashed if note.undone}
    for pair in decisions.apply(graph, certain):
        if pair.certain and restored.intersection(pair.paths):
            decisions.add(graph, pair, Outcome.UNDONE)


def _mergeable_together(pairs: list[Duplicates]) -> list[Duplicates]:
    """Return pairs in which no note is merged twice, or is both kept and merged away."""
    kept = {pair.paths[0] for pair in pairs}
    return list({pair.paths[1]: pair for pair in pairs if pair.paths[1] not in kept}.values())


def _merge(
    index: Index,
    i18n: Translator,
    writer: Writer,
    graph: Graph,
    pairs: list[Duplicates],
    done: TidyReport,
) -> None:
    if not pairs:
        return
    groups: dict[str, list[str]] = {}
    for pair in pairs:
        # Recorded first, so that no crash can leave a merge whose undo would be forgotten.
        Decisions(index.store).add(graph, pair, Outcome.MERGED, writer.changeset)
        groups.setdefault(pair.paths[0], [pair.paths[0]]).append(pair.paths[1])
    failures = merge_notes(index, i18n, writer, graph, list(groups.values()))
    done.merged += [pair for pair in pairs if failures.keys().isdisjoint(pair.paths)]
    done.failed += map(Problem._make, failures.items())


def _repair(index: Index, writer: Writer, graph: Graph, done: TidyReport) -> None:
    by_note, decisions = defaultdict(list), Decisions(index.store)
    for found in repair.repairs(graph, decisions.undone_repairs()):
        by_note[found.path].append(found)
    for path, repairs in by_note.items():
        fits = {found.target: found.found for found in repairs}
        for target in fits:
            decisions.add_repair(loose_key(target), writer.changeset)
        usage.keep_last_use(index.store, graph.files[path])
        with _recording_failure(done.failed, path):
            if writer.rewrite(path, partial(repair.repaired, graph, path, fits)):
                done.repaired += repairs


@contextmanager
def _recording_failure(failed: list[Problem], path: str) -> Iterator[None]:
    """Record a file that cannot be written, and let the run go on."""
    try:
        yield
    except VaultError as error:
        failed.append(Problem(path, str(error)))
