"""Makes one card of several. Every line and value of the others is kept in it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from brain.locales import Translator
from brain.memory import usage
from brain.memory.graph import Graph
from brain.memory.index.database import Index
from brain.memory.index.parse import BOOKKEEPING, digest_of, listed
from brain.memory.upkeep.relinking import Relinker, transplanted
from brain.vault.errors import VaultError
from brain.vault.markdown import edits, frontmatter
from brain.vault.names import fold
from brain.vault.resolver import name_of
from brain.vault.writer import Writer

IDENTIFIERS = ("email", "phone", "telegram")
# Two cards of one thing may well differ in these.
_LOOSE = BOOKKEEPING - {"date"} | {"description", "title", "tags", "aliases"}


def identifier(name: str, value: str) -> str:
    """The value in one spelling. Empty for a placeholder such as `unknown`."""
    if name == "phone":
        digits = re.sub(r"\D", "", value)
        return digits if len(digits) > 6 else ""
    form = r"[\w.+-]+@[\w-]+\.[\w.-]+" if name == "email" else r"(?<=@)\w{4,}|(?<=t\.me/)\w{4,}"
    return match[0].lower() if (match := re.search(form, value)) else ""


def disputed(cards: Sequence[Mapping[str, str | list[str]]]) -> bool:
    """Whether the cards give different values for one fact."""
    for name in {name for card in cards for name in card} - _LOOSE:
        values = {
            frozenset(
                (name in IDENTIFIERS and identifier(name, v)) or fold(v) for v in listed(held)
            )
            for card in cards
            if (held := card.get(name))
        }
        if len(values) > 1:
            return True
    return False


def merge_notes(
    index: Index, i18n: Translator, writer: Writer, graph: Graph, groups: Sequence[Sequence[str]]
) -> dict[str, str]:
    """The first of each group takes in the others. Returns, by path, whatever went wrong.

    Links are redirected before anything goes to the trash, so a crash leaves none broken.
    """
    failures: dict[str, str] = {}
    heirs: dict[str, str] = {}
    for heir, *others in groups:
        try:
            _absorb(index, i18n, writer, graph, heir, others)
            heirs |= dict.fromkeys(others, heir)
        except VaultError as error:
            failures[heir] = str(error)
    _, left = Relinker(index, writer, graph, heirs).run()
    for path in heirs:
        try:
            if stuck := set(left).intersection(graph.mentioning([path])):
                raise VaultError(f"It stays, since the link in {min(stuck)} cannot be changed.")
            _text(index, graph, path)
            writer.trash(path)
        except VaultError as error:
            failures[path] = str(error)
    return failures


def _absorb(
    index: Index, i18n: Translator, writer: Writer, graph: Graph, heir: str, others: Sequence[str]
) -> None:
    texts = {path: _text(index, graph, path) for path in (heir, *others)}

    def join(note: str) -> str:
        for path in others:
            same = graph.files[path]["digest"] == graph.files[heir]["digest"]
            other = transplanted(graph, texts[path], path, heir)
            note = _joined(i18n, path, other, same, name_of(heir), note)
        return note

    usage.keep_last_use(index.store, graph.files[heir])
    writer.rewrite(heir, join)
    for path in others:
        usage.copy_usage(index.store, path, heir)


def _text(index: Index, graph: Graph, path: str) -> str:
    if path not in graph.notes:
        raise VaultError(f"{path} is no note or card, so it cannot be merged.")
    if fault := graph.notes[path]["fault"]:
        raise VaultError(f"{path} cannot be merged: {fault}.")
    text = index.vault.peek(path)
    if digest_of(frontmatter.split(text)[1]) != graph.notes[path]["digest"]:
        raise VaultError(f"{path} has just been changed. Try again.")
    return text


def _joined(i18n: Translator, path: str, other: str, same_body: bool, name: str, note: str) -> str:
    own, theirs = frontmatter.properties(note), frontmatter.properties(other)
    if fold(name_of(path)) != fold(name):
        theirs["aliases"] = [*_as_list(theirs.get("aliases")), name_of(path)]
    changes, differing = {}, []
    for key, value in theirs.items():
        held = own.get(key)
        if value in (None, "", []) or value == held:
            continue
        if held in (None, "", []):
            changes[key] = value
        elif isinstance(held, list) or isinstance(value, list):
            present = _as_list(held)
            changes[key] = present + [item for item in _as_list(value) if item not in present]
        elif key not in BOOKKEEPING - {"date"} and (line := f"- {key}: {value}") not in note:
            differing.append(line)
    body = frontmatter.split(other)[1].strip("\n")
    news = ["\n".join(differing), "" if same_body or body.strip() in note else body]
    if any(news):
        heading = i18n.gettext("Merged from {name}", name=name_of(path))
        note = edits.append(note, "\n\n".join([f"## {heading}", *filter(None, news)]))
    return frontmatter.with_properties(note, changes)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
