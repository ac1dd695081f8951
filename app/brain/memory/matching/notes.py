"""Finds the cards and daily entries that a message is about, one sentence at a time.

The index gives the candidates. Each is then scored by its own text: for every word of the
sentence, how rare the word is, times the weight of the place in which the note has it.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import cache
from itertools import chain, zip_longest
from sqlite3 import Connection, Row
from typing import NamedTuple

from brain.memory import usage
from brain.memory.graph import names_of
from brain.memory.index.columns import AMONG, SHIFT, NoteKind
from brain.memory.index.database import Index
from brain.memory.index.parse import digest_of
from brain.memory.matching.postings import Postings, rarity
from brain.memory.matching.words import Text, Word, words_in
from brain.vault.markdown import frontmatter
from brain.vault.markdown.quotations import without_quotations
from brain.vault.open import STARTER
from brain.vault.schema import REVIEW_TYPE

# The weights of a word's places. One in the rest of a note weighs 1.
NAME, NEAR_NAME, DESCRIPTION, OPEN_TASK = 3, 2, 1.8, 1.5
# A name of several words that is said in full outweighs any that is more in use.
FULL_NAME = 1.6
# What is left of a word's weight once a better card has accounted for it.
TAKEN = 0.5
FINISHED, FINISHED_WEIGHT = ("done", "cancelled", "won", "lost", "inactive", "archived"), 0.7
# A match needs this score, and this share of its sentence's best.
MIN_SCORE, MIN_SHARE = 0.45, 0.2
MIN_ENTRY_SCORE, MIN_ENTRY_SHARE = 0.6, 0.6
# For each sentence: how many notes have their use looked up, how many are read, and how many kept.
RANKED, READ, KEPT = 60, 12, 6
_COLUMNS = f"id, title, aliases, description, status, plain_type, digest, {usage.COLUMNS}"
IsKnown = Callable[[str], bool]


class Card(NamedTuple):
    path: str
    description: str
    score: float
    near: str  # The word of the message that is only near its name, if one is.


class Passage(NamedTuple):
    path: str
    heading: str
    text: str  # With nothing in it that is quoted from others.


class Matches(NamedTuple):
    cards: list[Card]
    entries: list[Passage]


def matches(index: Index, sentences: Sequence[Sequence[Word]], is_known: IsKnown) -> Matches:
    """Return each sentence's best match, then each one's second best, and so on.

    Entries that are known already are left out. The index is not refreshed.
    """

    def find(db: Connection) -> Matches:
        matcher = _Matcher(index, db, is_known)
        cards: dict[str, Card] = {}
        rounds = zip_longest(*(list(matcher.cards(words)) for words in sentences))
        for found in rounds:
            for card in sorted(filter(None, found), key=lambda card: -card.score):
                cards.setdefault(card.path, card)
        entries = chain.from_iterable(zip_longest(*map(matcher.entries, sentences)))
        return Matches([*cards.values()], [*dict.fromkeys(filter(None, entries))])

    return index.read(find, refresh=False)


def of_day(index: Index, day: date) -> list[Passage]:
    """Return what the owner wrote in a day's notes, in its order."""

    def find(db: Connection) -> list[Passage]:
        rows = db.execute(
            "SELECT sections.id FROM notes INDEXED BY notes_by_day JOIN sections ON sections.id"
            f" BETWEEN notes.id << {SHIFT} AND (notes.id + 1 << {SHIFT}) - 1"
            " WHERE day = ? AND kind = ?",
            [day.isoformat(), NoteKind.DATED],
        )
        return _passages(db, [section for (section,) in rows])

    return index.read(find, refresh=False)


def _passages(db: Connection, sections: Iterable[int]) -> list[Passage]:
    """Return those of the sections that hold any of the owner's words."""
    rows = db.execute(
        "SELECT path, heading, text FROM sections JOIN notes"
        f" ON notes.id = sections.id >> {SHIFT} WHERE sections.id {AMONG} AND NOT outside"
        " ORDER BY sections.id",
        [json.dumps([*sections])],
    )
    own = (Passage(path, heading, without_quotations(text).strip()) for path, heading, text in rows)
    return [passage for passage in own if passage.text]


def is_card(note: Row) -> bool:
    """Whether a note is about something: not a map, a review, or a starter note that is blank."""
    is_blank = (note["path"], note["digest"]) in _starter_notes()
    return note["plain_type"] not in ("moc", REVIEW_TYPE) and not is_blank


class _Matcher:
    def __init__(self, index: Index, db: Connection, is_known: IsKnown) -> None:
        self._index, self._db, self._is_known, self._postings = index, db, is_known, Postings(db)

    def cards(self, words: Sequence[Word]) -> Iterator[Card]:
        """Yield a sentence's cards. Each next one is the best for the words that are left."""
        notes = self._candidates(words)
        weights = self._weights(words, [note for note, _ in notes])
        left, least = dict.fromkeys(words, 1.0), self._least(words, MIN_SCORE)
        for _ in range(min(KEPT, len(notes))):
            scores = [
                prior * sum(left[word] * weight for word, weight in weights[note["id"]][0].items())
                for note, prior in notes
            ]
            if (score := max(scores)) < least:
                return
            note, _ = notes.pop(scores.index(score))
            taken, near = weights[note["id"]]
            yield Card(note["path"], note["description"], score, near)
            left |= dict.fromkeys(taken, TAKEN)
            least = max(least, min(score * MIN_SHARE, 1))

    def entries(self, words: Sequence[Word]) -> list[Passage]:
        """Return a sentence's entries, the best first, and of equals the latest."""
        rough: dict[int, float] = defaultdict(float)
        for posting in map(self._postings.__getitem__, words):
            for section in posting.sections:
                rough[section] += posting.rarity
        least = self._least(words, MIN_ENTRY_SCORE)
        hopeful = [section for section, score in rough.items() if score >= least]
        days = self._of_kind(NoteKind.DATED, {section >> SHIFT for section in hopeful})
        hopeful = [section for section in hopeful if section >> SHIFT in days]
        best = sorted(hopeful, key=lambda section: (rough[section], section))[-READ:]
        scored = {}
        for entry in _passages(self._db, best):
            # A question that was once asked tells nothing.
            is_question = entry.text.endswith("?") and ". " not in entry.text
            if not is_question and not self._is_known(entry.text):
                text = Text(entry.text)
                scored[entry] = sum(text.holds(w) * self._postings[w].rarity for w in words)
        least = max(least, MIN_ENTRY_SHARE * max(scored.values(), default=0))
        found = (entry for entry, score in scored.items() if score >= least)
        return sorted(found, key=lambda entry: (scored[entry], entry), reverse=True)

    def _least(self, words: Sequence[Word], score: float) -> float:
        """Return the score that a match needs. It is less if all the words together have little."""
        return min(score, max(0.1, 0.7 * sum(self._postings[word].rarity for word in words)))

    def _candidates(self, words: Sequence[Word]) -> list[tuple[Row, float]]:
        """Return the notes that are worth reading, each with a weight for how much it is in use."""
        rough: dict[int, float] = defaultdict(float)
        for posting in map(self._postings.__getitem__, words):
            found = {section >> SHIFT: posting.rarity for section in posting.sections}
            found |= {note: NEAR_NAME * like / 2 for note, like in posting.near_named.items()}
            found |= dict.fromkeys(posting.named, NAME * rarity(len(posting.named)))
            for note, weight in found.items():
                rough[note] += weight
        hopeful = sorted(self._of_kind(NoteKind.NOTE, rough), key=lambda note: -rough[note])
        # Namesakes tie, and the one that was changed last should not be cut off.
        cut = rough[hopeful[:RANKED][-1]] if hopeful else 0
        rows = self._rows(f"SELECT {_COLUMNS} FROM notes", [n for n in hopeful if rough[n] >= cut])
        rows.sort(key=lambda note: (-rough[note["id"]], -note["modified"]))
        notes, index = list(filter(is_card, rows[:RANKED])), self._index
        ranks = usage.ranks(index.store, index.vault, notes, index.clock.now())
        priors = [
            (1 + ranks[note["path"]].relevance)
            / 2
            * (FINISHED_WEIGHT if note["status"] in FINISHED else 1)
            for note in notes
        ]
        pairs = zip(notes, priors, strict=True)
        return sorted(pairs, key=lambda pair: -rough[pair[0]["id"]] * pair[1])[:READ]

    def _weights(
        self, words: Sequence[Word], notes: Sequence[Row]
    ) -> dict[int, tuple[dict[Word, float], str]]:
        """Return for each note what each word adds to it, and the word that is near its name."""
        ids = {note["id"] for note in notes}
        hits = {s for word in words for s in self._postings[word].sections if s >> SHIFT in ids}
        texts: dict[str, list[str]] = defaultdict(list)
        tasks: dict[str, list[str]] = defaultdict(list)
        for path, *text in _passages(self._db, hits):
            texts[path] += text
        sql = "SELECT path, text FROM tasks WHERE +status = 'open' AND NOT outside"
        for path, task in self._db.execute(
            f"{sql} AND path {AMONG}", [json.dumps([note["path"] for note in notes])]
        ):
            tasks[path].append(task)
        found = {}
        for note in notes:
            places = {
                1: Text(" ".join(texts[note["path"]])),
                DESCRIPTION: Text(note["description"]),
                OPEN_TASK: Text(" ".join(tasks[note["path"]])),
            }
            by_name, near = max(
                (self._by_name(words, words_in(name)) for name in names_of(note)),
                key=lambda pair: sum(pair[0].values()),
            )
            by_text = {}
            for word in words:
                if held := max(weight * text.holds(word) for weight, text in places.items()):
                    by_text[word] = held * self._postings[word].rarity
            found[note["id"]] = (by_text | by_name, near)
        return found

    def _by_name(self, words: Sequence[Word], name: list[Word]) -> tuple[dict[Word, float], str]:
        """Return what each word adds by being in a name. The more of it is said, the more each."""
        same, near = {}, {}
        for part in name:
            word = max(words, key=lambda word: word.likeness(part))
            if likeness := word.likeness(part):
                same[word] = NAME * likeness * max(rarity(len(self._postings[word].named)), 0.3)
                continue
            word = max(words, key=lambda word: self._postings[word].near.get(part.latin, 0))
            if likeness := self._postings[word].near.get(part.latin, 0):
                # A word that the vault seldom has, or that has a capital, is more likely a name.
                chance = max(self._postings[word].rarity, 0.5) * (1 if word.is_capitalised else 0.7)
                near[word] = NEAR_NAME * likeness**2 * chance
        said = near | same
        share = FULL_NAME if len(said) == len(name) > 1 else (1 + len(said) / max(len(name), 1)) / 2
        doubt = next((word.written for word in near if word not in same), "")
        return {word: weight * share for word, weight in said.items()}, doubt

    def _of_kind(self, kind: NoteKind, ids: Iterable[int]) -> set[int]:
        sql = f"SELECT id FROM notes WHERE +kind = ? AND id {AMONG}"
        return {note for (note,) in self._db.execute(sql, [kind, json.dumps([*ids])])}

    def _rows(self, select: str, ids: list[int]) -> list[Row]:
        return self._db.execute(f"{select} WHERE id {AMONG}", [json.dumps(ids)]).fetchall()


@cache
def _starter_notes() -> set[tuple[str, str]]:
    texts = {file: frontmatter.split(file.read_text("utf-8"))[1] for file in STARTER.rglob("*.md")}
    return {(file.relative_to(STARTER).as_posix(), digest_of(text)) for file, text in texts.items()}
