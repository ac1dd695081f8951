"""Finds how the vault spells the words of a query: in other groups, inside compounds, or right."""

import json
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from brain.memory.index.columns import AMONG, OWN_COLUMNS
from brain.memory.index.lexicon import Lexicon
from brain.memory.index.terms import PREFIX_CHARS, STOP_WORDS, WORD_MAX_CHARS, spelling_of, terms_of
from brain.memory.index.words import numbers, splitting

MAX_WORDS, MAX_LONGER, MAX_GUESSES, MAX_CORRECTED = 200, 50, 3, 10
# Scoring is the cost of a search. Words in more notes than this only rank what rarer ones find.
COMMON_WORD_NOTES = 1000
# A shorter word is too like too many others. From `LONG_CHARS` on, it is seldom in one by chance.
MIN_CHARS, LONG_CHARS = 4, 6
TWO_SLIPS_CHARS = 8
# In a sentence, a word that the vault lacks is more often a new word than a typo.
SENTENCE_WORDS = 4
# A phone number keeps its last digits, whatever code stands before them.
LOCAL_DIGITS = 7


class Typed(NamedTuple):
    """One word of a query."""

    text: str
    readings: list[str]  # Any of these is the word. The first is all of it.
    parts: list[str]  # So are all of these in a row.


class Word(NamedTuple):
    notes: int  # How many hold it.
    phrases: tuple[str, ...]
    longer: tuple[str, ...] = ()  # Words that hold it. They make a hit, but add to no score.

    @property
    def is_common(self) -> bool:
        return self.notes > COMMON_WORD_NOTES

    @property
    def any_form(self) -> str:
        """An FTS5 query for all that it finds. A stem finds no more than its own start does."""
        stem, *others = self.phrases
        is_covered = others and len(others[0]) == len('""') + PREFIX_CHARS
        is_covered = is_covered and stem.startswith(others[0][:-1])
        return " OR ".join(dict.fromkeys([*others, *self.longer, *([] if is_covered else [stem])]))


class Correction(NamedTuple):
    typed: str
    sought: list[str]  # What the vault has instead.


class Spelling:
    def __init__(self, db: Connection, omitted: Collection[int] = ()) -> None:
        """A word that is only in the `omitted` sections counts as missing from the vault."""
        self._db, self._omitted, self._lexicon = db, omitted, Lexicon(db)
        self._known: dict[str, Word | None] = {}
        self.corrections: list[Correction] = []
        self.terms: set[str] = set()  # Of all that was looked up, for snippets to show.

    def look_up(self, text: str, sure: Collection[str] = ()) -> list[Word | None]:
        """Return what to seek for each word that matters, or None if the vault has nothing.

        The `sure` words are not corrected.
        """
        typed = list(self._typed(text))
        keywords = [each for each in typed if STOP_WORDS.isdisjoint(each.readings)]
        found = []
        for each in {each.readings[0]: each for each in keywords or typed}.values():
            if (word := each.readings[0]) not in self._known and len(self._known) < MAX_WORDS:
                self._known[word] = self._word(each, word in sure, len(keywords) >= SENTENCE_WORDS)
            found.append(self._known.get(word))
        return found

    def _typed(self, text: str) -> Iterator[Typed]:
        done = 0
        for match in numbers.GROUPED.finditer(text):
            groups = numbers.groups_of(match[0])
            value = numbers.value_of(match[0]) or "".join(groups)
            number = Typed(match[0], [value], groups)
            if " " in splitting.normal(match[0]) and not self._is_one_number(number):
                continue
            yield from self._words_in(text[done : match.start()])
            yield number
            done = match.end()
        yield from self._words_in(text[done:])

    def _words_in(self, text: str) -> Iterator[Typed]:
        """Yield the words. One with a hyphen stays whole if the vault has it, with or without."""
        text, done = splitting.normal(text), 0
        for start, first, last in islice(splitting.hyphenated(text), MAX_WORDS):
            if (joined := (first + last).casefold()) not in STOP_WORDS and self._is_held(joined):
                yield from _tokens_in(text[done:start])
                done = start + len(f"{first}-{last}")
                yield Typed(text[start:done], [joined], [first.casefold(), last.casefold()])
        yield from _tokens_in(text[done:])

    def _is_one_number(self, number: Typed) -> bool:
        """Return whether the vault has a number with spaces in it, which may also be several."""
        value = numbers.value_of(number.text)
        return bool(value and (self._notes(value) or self._numbers_like(value)))

    def _word(self, typed: Typed, is_sure: bool, is_in_sentence: bool) -> Word | None:
        word = typed.readings[0]
        is_number = numbers.GROUPED.fullmatch(typed.text)
        # 3.11 has too few digits to be 311.
        readings = typed.readings if not is_number or numbers.value_of(typed.text) else []
        digits = [part for part in typed.parts if part.isdecimal() and len(part) >= LOCAL_DIGITS]
        readings = readings + ([] if is_number else digits)
        phrases = [phrase for reading in readings for phrase in _phrases(reading)]
        notes = sum(map(self._notes, readings))
        parts, is_common = typed.parts, notes > COMMON_WORD_NOTES
        if parts[1:] and (count := notes if is_common else self._count(_in_a_row(parts))):
            phrases, notes = [*phrases, _in_a_row(parts)], max(notes, count)
        self.terms.update(term for each in readings + parts for term in terms_of(each))
        if splitting.is_unspaced(word):
            phrase = f'"{terms_of(word)[0]}"*'  # One character is the start of its pairs.
            return Word(count, (phrase, phrase)) if (count := self._count(phrase)) else None
        # Where a word has hits enough of its own, those inside longer words would never be reached.
        compounds = () if is_common else self._compounds(spelling_of(word))
        if notes:
            longer = list(islice(compounds, MAX_LONGER))
            self.terms.update(terms_of(each)[0] for each in longer)
            return Word(notes, tuple(phrases), _stems(longer))
        longer = self._held(compounds)
        # The vault may have it with another ending. Otherwise a guess is better than nothing.
        started = self._started(word) if word.isalpha() else None
        guesses = [] if longer or is_sure else self._guesses(word, bool(started), is_in_sentence)
        if guesses and not _differ_in_ending(spelling_of(word), guesses[0]):
            self.corrections.append(Correction(typed.text, _named(spelling_of(word), guesses)))
        if not (others := longer or guesses):
            return started
        phrases = [*(started.phrases if started else ()), *_stems(others)]
        if guesses:
            phrases = [*_phrases(guesses[0]), *phrases]
            phrases = phrases[:2] + [p for p in dict.fromkeys(phrases) if p not in phrases[:2]]
        return Word(max(map(self._notes, others)), tuple(phrases))

    def _started(self, word: str) -> Word | None:
        """Return the words that share its first five letters, or that start with a short one."""
        if count := self._count(start := _phrases(word)[1]):
            return Word(count, (start,))
        phrase = f'"{word}"*'
        if (len(word) > 1 or not word.isascii()) and (count := self._count(phrase)):
            return Word(count, (phrase,))
        return None

    def _compounds(self, word: str) -> Iterator[str]:
        """Yield the words of which it is surely a part, as Vertrag is of Mietvertrag."""
        if word.isdecimal():
            yield from self._lexicon.holding(word, 1) if len(word) >= LOCAL_DIGITS else ()
        elif splitting.is_right_to_left(word):
            yield from self._lexicon.holding(word, 1) if len(word) >= MIN_CHARS - 1 else ()
        elif len(word) >= MIN_CHARS and word.isalpha():
            for longer in self._lexicon.holding(word, MIN_CHARS - 1):
                before, after = longer.split(word, 1)
                # Its first letters find the one, and "member" is no part of "remembering".
                if (not before and len(word) >= PREFIX_CHARS) or 0 < len(before) < MIN_CHARS - 1:
                    continue
                # "Rent" is no part of "current", since "cur" is no word.
                sides = filter(None, [before, after])
                if len(word) >= LONG_CHARS or all(map(self._is_word, sides)):
                    yield longer

    def _is_word(self, side: str) -> bool:
        return len(side) >= MIN_CHARS and (side in self._lexicon or side[:-1] in self._lexicon)

    def _guesses(self, word: str, is_started: bool, is_in_sentence: bool) -> list[str]:
        """Return what a word that the vault lacks may mean, the likeliest first."""
        word = spelling_of(word)
        if len(self.corrections) >= MAX_CORRECTED or len(word) > WORD_MAX_CHARS:
            return []
        if word.isdecimal():
            return self._numbers_like(word)[:MAX_GUESSES]
        shortest = LONG_CHARS if is_in_sentence else MIN_CHARS
        if len(word) < shortest or any(map(str.isdecimal, word)):
            return []
        if splitting.is_right_to_left(word):
            bare = (word[start:] for start in (1, 2, 3) if len(word[start:]) >= MIN_CHARS - 1)
            if found := self._held(bare):
                return found[:1]
        like = self._lexicon.like(word, 2 if len(word) >= TWO_SLIPS_CHARS and not is_started else 1)
        # The first letter is seldom the wrong one.
        like = [(n, w) for n, w in like if w[0] == word[0] or (n < 2 and not is_in_sentence)]
        ranked = sorted(
            (slips, -notes, each)
            for slips, each in like[:MAX_LONGER]
            if each not in STOP_WORDS and (notes := self._notes(each))
        )
        nearest = [each for slips, _, each in ranked if slips == ranked[0][0]]
        holding = (w for w in self._lexicon.holding(word, 3) if w.find(word) >= MIN_CHARS - 1)
        by_stem: dict[str, str] = {}
        for guess in self._held([*nearest[: MAX_GUESSES - 1], *islice(holding, MAX_GUESSES)]):
            by_stem.setdefault(terms_of(guess)[0], guess)
        return list(by_stem.values())[:MAX_GUESSES]

    def _numbers_like(self, number: str) -> list[str]:
        """Return the long numbers that end as this one does, or hold it."""
        if len(number) < MIN_CHARS or not number.isdecimal():
            return []
        end = number[-LOCAL_DIGITS:]
        holding = self._lexicon.holding(end, 0)
        return self._held(
            each
            for each in holding
            if (len(each) >= LOCAL_DIGITS and each.endswith(end) and not end.endswith("000"))
            or (len(number) >= LOCAL_DIGITS and number in each)
        )

    def _held(self, candidates: Iterable[str]) -> list[str]:
        """Return the first of these words that some note still holds."""
        held = list(islice(filter(self._is_held, candidates), MAX_LONGER))
        self.terms.update(terms_of(word)[0] for word in held)
        return held

    def _is_held(self, word: str) -> bool:
        return self._is_somewhere(_phrases(word)[0])

    def _notes(self, word: str) -> int:
        return self._count(_phrases(word)[0])

    def _count(self, phrase: str) -> int:
        count: int = self._db.execute("SELECT count(*) FROM note_terms(?)", [phrase]).fetchone()[0]
        return count if not 0 < count <= len(self._omitted) or self._is_somewhere(phrase) else 0

    def _is_somewhere(self, phrase: str) -> bool:
        rows = self._db.execute(
            f"SELECT 1 FROM section_terms(?) WHERE +rowid NOT {AMONG} LIMIT 1",
            [f"{OWN_COLUMNS}: {phrase}", json.dumps(list(self._omitted))],
        )
        return bool(rows.fetchall())


def _tokens_in(text: str) -> Iterator[Typed]:
    for token in splitting.tokens(text):
        readings = splitting.words_of(token)
        if splitting.is_unspaced(token):
            yield from (Typed(pair, [pair], []) for pair in readings)
        else:
            yield Typed(token, readings, [] if "'" in token else splitting.parts_of(token))


def _named(word: str, guesses: Iterable[str]) -> list[str]:
    """Return the guesses as they are told. A long word may be outside text, so it is not spelt."""
    told = (f"…{word}…" if len(g) > len(word) + 2 and g.isalpha() else g for g in guesses)
    return list(dict.fromkeys(told))


def _differ_in_ending(word: str, other: str) -> bool:
    """Return whether they are more likely two forms of one word than a word and its typo."""
    same = max(len(word), len(other)) - 2
    return same >= LONG_CHARS and word[:same] == other[:same] and sorted(word) != sorted(other)


def _phrases(word: str) -> tuple[str, ...]:
    # A term holds only letters and digits, so it cannot leave its quotes.
    return tuple(f'"{term}"' for term in terms_of(word))


def _in_a_row(parts: Iterable[str]) -> str:
    return '"{}"'.format(" ".join(term for part in parts for term in terms_of(part)))


def _stems(found: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_phrases(word)[0] for word in found))
