"""Works out how a vault keeps one kind of card, from its Bases, its notes and its templates."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

from brain.memory.conventions.kinds import CardKind, bare, kind_of, plain
from brain.memory.conventions.survey import Survey, is_archived
from brain.memory.index.columns import listed
from brain.vault.layout import Vault
from brain.vault.markdown import frontmatter
from brain.vault.names import fold, name_of
from brain.vault.obsidian.bases import Mark, Place
from brain.vault.obsidian.templates import NewNote
from brain.vault.schema import CardType

TOP, OWN_FOLDER = "/", "NAME"
# A tag may only say what a note speaks of, so a few are no rule yet.
MIN_TAGGED, MAX_SAMPLE, MAX_MARKS, MAX_FIELDS, MAX_TEMPLATES = 3, 200, 3, 8, 200
# What is learnt goes into every conversation, and anything longer could be a sentence.
WORD = re.compile(r"(\[\[)?[\w /-]{1,24}(\]\])?")
_PATH = re.compile(r"(?!.{121})([^/\n]{1,48}(/|\Z))+")
_NAMINGS = {r"\d{4}-\d\d-\d\d\b": "YYYY-MM-DD Name", "@": "@Name"}


class Learner:
    def __init__(self, survey: Survey, vault: Vault, now: datetime, ignored: Collection[str]):
        """Learn from the survey's files, except the `ignored` ones."""
        self._survey, self._vault, self._now, self._ignored = survey, vault, now, ignored
        self._template_properties: dict[str, dict[str, Any]] = {}

    def learn(self, kind: CardKind, ours: CardType | None) -> CardType | None:
        """Return what the vault does otherwise than `ours` says. The rest is left unset."""
        survey, marks = self._survey, self.base_marks(kind)
        found = {mark: self._examples(cards) for mark, cards in survey.marks_of(kind).items()}
        filed = set[str]()
        if ours:
            ours_marks = [Mark(Place.FOLDER, ours.folder), Mark(Place.PROPERTY, kind, "type")]
            filed = survey.having(ours_marks)
        if marks:
            cards = self._examples(survey.cards_having(marks, kind))
        else:
            groups = (
                others
                for mark, cards in found.items()
                if len(others := cards - filed) >= (MIN_TAGGED if mark.place is Place.TAG else 1)
            )
            cards = max(groups, key=len, default=set())
            if len(cards) <= len(filed):
                return self._by_template(kind)
        marks += (m for m, has in found.items() if 2 * len(has & cards) > len(cards))
        sample = survey.properties(sorted(cards)[:: len(cards) // MAX_SAMPLE + 1])
        properties, folder = _as_properties(marks, sample), _folder(marks, cards)
        if ours and (properties, folder) == ({"type": kind}, ours.folder):
            return self._by_template(kind)
        template = self._template(kind, folder, properties)
        card = CardType(
            properties=properties,
            template=template,
            fields=_fields(self._properties_in(template) if template else {}, sample, properties),
            naming=_naming(cards),
        )
        if cards or folder:  # Otherwise there is only an empty Base to go by.
            card.folder = folder if folder == TOP or _PATH.fullmatch(folder) else ""
        return card

    def _by_template(self, kind: CardKind) -> CardType | None:
        if not (template := self._template(kind, "", {})):
            return None
        properties = self._properties_in(template)
        return CardType(template=template, fields=_fields(properties, [], {}))

    def base_marks(self, kind: CardKind) -> list[Mark]:
        """Return what a card must have to show in the Base of its kind."""
        bases = {p: marks for p, marks in self._survey.bases.items() if p not in self._ignored}
        for path, marks in bases.items():
            if kind_of(name_of(path).removesuffix(".base")) is kind:
                return list(marks)
        # A Base of another name, such as `Stalled`, shows only some: its other marks are no rule.
        named = (m for marks in bases.values() for m in marks if kind_of(name_of(m.value)) is kind)
        return list(named)[:1]

    def _examples(self, cards: set[str]) -> set[str]:
        """Return the cards that show where a new one goes."""
        return {path for path in cards if path not in self._ignored and not is_archived(path)}

    def _template(self, kind: CardKind, folder: str, properties: dict[str, Any]) -> str:
        """Return the template that is named for the kind, or else has its marks and little more."""
        usable = [
            p for p in self._survey.templates if p not in self._ignored and _PATH.fullmatch(p)
        ]
        if kind_of(posixpath.basename(own := folder.removesuffix(f"/{OWN_FOLDER}"))) is kind:
            chosen = f"{self._vault.settings.template_for(own).removesuffix('.md')}.md"
            if chosen in usable and self._vault.settings.template_for("") + ".md" != chosen:
                return chosen
        wanted = _pairs(properties)
        if named := [path for path in usable if kind_of(name_of(path)) is kind]:
            words = {bare(value) for _, value in wanted}

            def fit(path: str) -> tuple[int, bool]:
                shared = wanted & _pairs(self._properties_in(path))
                return len(shared), not words.isdisjoint(bare(name_of(path)).split())

            return max(named, key=fit)
        held = {p: _pairs(self._properties_in(p)) for p in usable[:MAX_TEMPLATES] if wanted}
        marked = (path for path, pairs in held.items() if wanted <= pairs)
        return min(marked, key=lambda path: len(held[path]), default="")

    def _properties_in(self, template: str) -> dict[str, Any]:
        if template not in self._template_properties:
            note = NewNote(self._vault.settings, "Name.md", self._now)
            text = note.fill(self._vault.peek(template), keep_code=False).lstrip()
            self._template_properties[template] = frontmatter.readable_properties(text)
        return self._template_properties[template]


def _pairs(properties: dict[str, Any]) -> set[tuple[str, str]]:
    return {
        (fold(key), plain(item))
        for key, value in properties.items()
        for item in (value if isinstance(value, list) else [value])
        if item
    }


def _as_properties(marks: list[Mark], sample: list[dict[str, Any]]) -> dict[str, Any]:
    """Write marks as properties, spelt as the cards spell them."""
    found: dict[str, Any] = {}
    for mark in marks:
        if mark.place is Place.FOLDER:
            continue
        key, is_tag = mark.key or "tags", mark.place is Place.TAG
        usual = Counter(_spellings(key, mark.value, sample)).most_common(1)
        key, value, is_list = usual[0][0] if usual else (key, mark.value, mark.is_list)
        if len(found) < MAX_MARKS and WORD.fullmatch(key) and WORD.fullmatch(value):
            items = list(dict.fromkeys([*listed(found.get(key)), value]))
            found[key] = items if is_list or is_tag or len(items) > 1 else value
    return found


def _spellings(
    key: str, value: str, sample: list[dict[str, Any]]
) -> Iterator[tuple[str, str, bool]]:
    for properties in sample:
        for name, written in properties.items():
            for item in listed(written) if fold(name) == fold(key) else ():
                if plain(item) == plain(value):
                    short = item if WORD.fullmatch(item) else f"[[{plain(item)}]]"
                    yield name, short, isinstance(written, list)


def _folder(marks: list[Mark], cards: set[str]) -> str:
    """Return where most of the cards are. It is empty if they have no one place."""
    folders = Counter(map(_place, sorted(cards)))
    named = next((mark.value for mark in marks if mark.place is Place.FOLDER), "")
    for folder, count in folders.most_common(1):
        # A folder for a year or a month will not be the next card's.
        if 2 * count >= len(cards) and not (named and not bare(folder.removeprefix(named))):
            return folder or TOP
    return named


def _place(card: str) -> str:
    folder = posixpath.dirname(card)
    above, own = posixpath.split(folder)
    return posixpath.join(above, OWN_FOLDER) if own and own == name_of(card) else folder


def _fields(
    template: dict[str, Any], sample: list[dict[str, Any]], marks: dict[str, Any]
) -> list[str]:
    """Return the other properties that the template or most of the cards have."""
    counts = Counter(name for properties in sample for name in properties)
    usual = (name for name, count in counts.most_common() if 2 * count > len(sample))
    names = dict.fromkeys([*template, *usual])
    return [name for name in names if name not in marks and WORD.fullmatch(name)][:MAX_FIELDS]


def _naming(cards: set[str]) -> str:
    for start, naming in _NAMINGS.items():
        if 2 * sum(bool(re.match(start, name_of(card))) for card in cards) > len(cards):
            return naming
    return ""
