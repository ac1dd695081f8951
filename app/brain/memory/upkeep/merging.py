"""Makes one note of several. Every line and value of the others is kept in it."""

import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from brain.errors import Translatable
from brain.locales import Translator
from brain.memory import usage
from brain.memory.graph import Graph
from brain.memory.index.columns import BOOKKEEPING
from brain.memory.index.database import Index
from brain.memory.index.parse import digest_of
from brain.memory.upkeep.note_names import loose_key, original_name
from brain.memory.upkeep.relinking import UNWRITABLE, Relinker, with_links_rebased
from brain.vault.authorship.lineage import Lineage
from brain.vault.errors import VaultError
from brain.vault.markdown import edits, frontmatter, obsidian_yaml
from brain.vault.names import fold, name_of
from brain.vault.writer import Writer

IDENTIFIERS = ("email", "phone", "telegram")
# Two cards of one thing may well differ in these.
_LOOSE = BOOKKEEPING - {"date"} | {"description", "title", "tags", "aliases"}
_EMPTY: tuple[object, ...] = (None, "", [], {})
_FOOTNOTE = re.compile(r"\[\^([^\]\s]+)\]")


def identifier(name: str, value: str) -> str:
    """Return an identifier in one spelling. It is empty for a placeholder such as `unknown`."""
    if name == "phone":
        digits = re.sub(r"\D", "", value)
        return digits if len(digits) > 6 else ""
    form = r"[\w.+-]+@[\w-]+\.[\w.-]+" if name == "email" else r"(?<=@)\w{4,}|(?<=t\.me/)\w{4,}"
    return match[0].lower() if (match := re.search(form, value)) else ""


def disputed(cards: Sequence[Mapping[str, Any]]) -> bool:
    """Return whether the cards give different values for one property."""

    def spelt(name: str, value: object) -> str:
        return (name in IDENTIFIERS and identifier(name, str(value))) or fold(str(value))

    for name in {name for card in cards for name in card} - _LOOSE:
        values = {frozenset(spelt(name, v) for v in _as_list(card.get(name))) for card in cards}
        if len(values - {frozenset()}) > 1:
            return True
    return False


def merge_notes(
    index: Index, i18n: Translator, writer: Writer, graph: Graph, groups: Sequence[Sequence[str]]
) -> dict[str, str]:
    """Merge each group into its first note. Return, by path, whatever went wrong.

    Links are redirected before anything goes to the trash, so a crash leaves none broken.
    """
    failures: dict[str, str] = {}
    new_paths: dict[str, str] = {}
    texts: dict[str, str] = {}
    for kept, *others in groups:
        try:
            texts |= {path: _text(index, graph, path) for path in (kept, *others)}
            _check_links(graph, others)
            _merge_into(index, i18n, writer, graph, kept, {path: texts[path] for path in others})
            new_paths |= dict.fromkeys(others, kept)
        except VaultError as error:
            failures[kept] = str(error)
    _, left = Relinker(index, writer, graph, new_paths).run()
    for path in new_paths:
        try:
            if stuck := set(left).intersection(graph.mentioning([path])):
                raise _stays(path, min(stuck))
            if index.vault.peek(path) != texts[path]:
                raise _just_changed(path)
            writer.trash(path)
        except VaultError as error:
            failures[path] = str(error)
    return failures


def _text(index: Index, graph: Graph, path: str) -> str:
    if path not in graph.notes:
        raise VaultError(
            Translatable("{path} is no note or card, so it cannot be merged.", path=path)
        )
    if fault := graph.notes[path]["fault"]:
        raise VaultError(
            Translatable("{path} cannot be merged: {reason}.", path=path, reason=fault)
        )
    text = index.vault.peek(path)
    if digest_of(frontmatter.split(text)[1]) != graph.notes[path]["digest"]:
        raise _just_changed(path)
    return text


def _check_links(graph: Graph, paths: Sequence[str]) -> None:
    """Refuse, before anything is written, if a link to one of these notes could not follow it."""
    for source in graph.mentioning(paths):
        if graph.files[source]["fault"] in UNWRITABLE:
            for path in graph.links.get(source, set()).intersection(paths):
                raise _stays(path, source)


def _merge_into(
    index: Index,
    i18n: Translator,
    writer: Writer,
    graph: Graph,
    kept: str,
    others: Mapping[str, str],
) -> None:
    def join(note: str) -> str:
        for path, text in others.items():
            is_same = frontmatter.split(text)[1] == frontmatter.split(note)[1]
            other = with_links_rebased(graph, text, path, kept)
            body = "" if is_same else frontmatter.split(other)[1]
            properties = frontmatter.properties(other)
            if loose_key(original_name(name_of(path))) != loose_key(name_of(kept)):
                properties["aliases"] = [*_as_list(properties.get("aliases")), name_of(path)]
            heading = i18n.gettext("Merged from {name}", name=name_of(path))
            note = _joined(note, properties, body, heading)
        return note

    usage.keep_last_use(index.store, graph.files[kept])
    for path in others:
        Lineage(index.store).add(path, kept)
    writer.rewrite(kept, join)
    for path in others:
        usage.copy_usage(index.store, path, kept)


def _joined(note: str, properties: Mapping[str, Any], body: str, heading: str) -> str:
    """Add another note's properties and body. A value in dispute is listed with that body."""
    own, changes, differing = frontmatter.properties(note), {}, []
    for key, value in properties.items():
        held = own.get(key)
        if value in _EMPTY or value == held:
            continue
        if held in _EMPTY:
            changes[key] = value
        elif isinstance(held, list) or isinstance(value, list):
            present = _as_list(held)
            changes[key] = present + [item for item in _as_list(value) if item not in present]
        elif key not in BOOKKEEPING - {"date"}:
            lines = obsidian_yaml.dump({key: value}).rstrip()
            differing.append("- " + lines.replace("\n", "\n  "))
    # Whole lines are compared, since `tea` is no part of `steam`.
    parts = ("\n".join(differing), body.strip("\n"))
    if news := [part for part in parts if part.strip() and f"\n{part}\n" not in f"\n{note}\n"]:
        note = edits.append(note, _own_footnotes("\n\n".join([f"## {heading}", *news]), note))
    return frontmatter.with_properties(note, changes)


def _own_footnotes(text: str, note: str) -> str:
    """Rename the footnotes of `text` whose labels the note already uses."""
    taken, own = set(_FOOTNOTE.findall(note)), set(_FOOTNOTE.findall(text))
    for label in sorted(taken & own):
        if f"[^{label}]:" in text:
            free = next(new for n in count(2) if (new := f"{label}-{n}") not in taken | own)
            text = text.replace(f"[^{label}]", f"[^{free}]")
    return text


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in _EMPTY else [value]


def _stays(path: str, source: str) -> VaultError:
    return VaultError(
        Translatable(
            "{path} stays, since the link to it in {source} cannot be changed.",
            path=path,
            source=source,
        )
    )


def _just_changed(path: str) -> VaultError:
    return VaultError(Translatable("{path} has just been changed. Try again.", path=path))
