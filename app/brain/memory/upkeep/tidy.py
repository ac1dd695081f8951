"""Tidying: merge what is certainly one note, mend links, and renew the maps."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from brain.locales import Translator
from brain.memory import usage
from brain.memory.graph import Graph
from brain.memory.index.database import Index
from brain.memory.upkeep import health, maps, repair
from brain.memory.upkeep.duplicates import Duplicates, Finder
from brain.memory.upkeep.health import Problem
from brain.memory.upkeep.merging import merge_notes
from brain.memory.upkeep.repair import Repair
from brain.vault.errors import VaultError
from brain.vault.writer import Writer

# A merge can make another certain, as when two notes differed only in their links to the twins.
MAX_ROUNDS = 10


@dataclass
class TidyReport:
    """What was done or, in a dry run, would be."""

    merged: list[Duplicates] = field(default_factory=list)
    repaired: list[Repair] = field(default_factory=list)
    maps: list[str] = field(default_factory=list)
    proposals: list[Duplicates] = field(default_factory=list)
    orphans: list[str] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)


def tidy(index: Index, i18n: Translator, writer: Writer | None = None) -> TidyReport:
    """Without a writer it is a dry run. With one, all changes go into its changeset."""
    done, graph = TidyReport(), Graph.of(index)
    for _ in range(MAX_ROUNDS):
        finder = Finder(index, graph)
        groups = finder.exact()
        certain = [group for group in groups if group.certain]
        if writer is None:
            done.merged, done.repaired = certain, repair.repairs(graph)
            break
        before = len(done.merged) + len(done.repaired)
        _merge(index, i18n, writer, graph, certain, done)
        if len(done.merged) + len(done.repaired) == before:
            _repair(index, writer, graph, done)
        if len(done.merged) + len(done.repaired) == before:
            break
        graph = Graph.of(index)
    done.proposals = [group for group in groups if not group.certain] + finder.similar(groups)
    done.maps = renew_maps(index, i18n, writer, graph, done.failed)
    done.orphans = health.orphans(graph)
    done.failed = list(dict.fromkeys(done.failed))
    return done


def renew_maps(
    index: Index,
    i18n: Translator,
    writer: Writer | None,
    graph: Graph,
    failed: list[Problem] | None = None,
) -> list[str]:
    changes = maps.changes(index, i18n, graph)
    if writer is None:
        return list(changes)
    renewed = []
    for path, text in changes.items():
        with _noting([] if failed is None else failed, path):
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


def _merge(
    index: Index,
    i18n: Translator,
    writer: Writer,
    graph: Graph,
    groups: list[Duplicates],
    done: TidyReport,
) -> None:
    failures = (
        merge_notes(index, i18n, writer, graph, [group.paths for group in groups]) if groups else {}
    )
    done.merged += [group for group in groups if failures.keys().isdisjoint(group.paths)]
    done.failed += map(Problem._make, failures.items())


def _repair(index: Index, writer: Writer, graph: Graph, done: TidyReport) -> None:
    by_note = defaultdict(list)
    for found in repair.repairs(graph):
        by_note[found.path].append(found)
    for path, repairs in by_note.items():
        fits = {found.target: found.found for found in repairs}
        usage.keep_last_use(index.store, graph.files[path])
        with _noting(done.failed, path):
            if writer.rewrite(path, partial(repair.repaired, graph, path, fits)):
                done.repaired += repairs


@contextmanager
def _noting(failed: list[Problem], path: str) -> Iterator[None]:
    """One file that cannot be written does not stop the run."""
    try:
        yield
    except VaultError as error:
        failed.append(Problem(path, str(error)))
