"""Reads from the index who a meeting is with, when the owner last dealt with them, and on what."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from datetime import date
from functools import cached_property
from typing import NamedTuple

from brain.agenda.items import Item
from brain.memory.index import views
from brain.memory.index.columns import AMONG, NoteKind
from brain.memory.index.database import Index
from brain.routines.reports.cards import PEOPLE, cards_of
from brain.text.wikilinks import WIKILINK, as_read
from brain.vault.names import fold, name_of

_NOT_A_TASK = "NOT EXISTS (SELECT 1 FROM tasks WHERE tasks.path = links.path AND line = links.line)"
# Each row is a card, a day and words. Where a day has several, the last is the best.
# Without `+0 days`, an older SQLite takes 30 February for a date.
_CONTACTS = f"""
SELECT path, substr(value, 1, 10), '', 0 FROM properties
WHERE path {AMONG} AND +key IN ('last_contact', 'last-contact', 'last contact')
  AND date(substr(value, 1, 10), '+0 days') IS substr(value, 1, 10) AND value > '0001'
UNION ALL
SELECT target, day, iif(kind = '{NoteKind.DATED}' AND property IS NULL, text, stem), 1
FROM links CROSS JOIN notes USING (path)
WHERE target {AMONG} AND day IS NOT NULL AND NOT outside AND {_NOT_A_TASK} AND (
    kind = '{NoteKind.DATED}' OR kind = '{NoteKind.NOTE}' AND (
        plain_type = 'meeting' OR stem GLOB day || '*'
        OR property IN ('people', 'attendees', 'participants', 'with')))
UNION ALL
SELECT links.path, day, text, 2 FROM links CROSS JOIN notes ON notes.path = target
WHERE links.path {AMONG} AND kind = '{NoteKind.DATED}' AND property IS NULL AND NOT outside
  AND {_NOT_A_TASK}
ORDER BY 4
"""
_LEADING = re.compile(r"^(?:[\s*+#:–—-]|\d{4}-\d\d-\d\d)+")


class Contact(NamedTuple):
    day: date
    words: str  # Plain text: the line that tells of it, or the name of a meeting's note.


def contacts(index: Index, cards: Collection[str], until: date) -> dict[str, list[Contact]]:
    """Return the days on which each card was dealt with, oldest first.

    That is a day whose note or meeting links to the card, or that a line of the card links to.
    """
    days: dict[str, dict[str, str]] = defaultdict(dict)
    for card, day, words, _ in index.rows(_CONTACTS, *[json.dumps([*cards])] * 3, refresh=False):
        if day <= str(until):
            days[card][day] = words
    return {
        card: [Contact(date.fromisoformat(day), found[day]) for day in sorted(found)]
        for card, found in days.items()
    }


def gist(contact: Contact) -> str:
    return _LEADING.sub("", as_read(contact.words))


def open_with(index: Index, card: str) -> list[views.PlacedTask]:
    """Return the open tasks that are on a card or link to it, the most pressing first."""
    where = (
        "+status = 'open' AND (path = ?1 OR (path, line) IN"
        " (SELECT path, line FROM links WHERE target = ?1)) ORDER BY day IS NULL, day, path, line"
    )
    found = views.tasks(index, where, card, refresh=False)
    return [placed for placed in found if not placed.task.is_appointment]


class People:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.cards = {card.path: card for card in cards_of(index, PEOPLE)}

    def at(self, meeting: Item) -> list[views.Note]:
        """Return the cards of those whom a meeting links to, invites or names in its title."""
        paths = []
        if meeting.task:
            where, place = "path = ? AND line = ?", (meeting.note, meeting.task.line)
            links = views.links(self._index, where, *place, refresh=False)
            paths += [*(link.target for link in links), meeting.note]
        for name, email in meeting.attendees:
            # A directory may give "Reyes, Dana". A first name alone could be anyone's.
            full = _words(" ".join(reversed(name.split(","))))
            paths.append(self._only((fold(email),)) or (self._only(full) if full[1:] else None))
        paths += self._named_in(meeting)
        return [self.cards[path] for path in dict.fromkeys(paths) if path and path in self.cards]

    def _named_in(self, meeting: Item) -> list[str | None]:
        """Find whole names and aliases, and a first name that no other card has."""
        written = re.findall(r"\w+", WIKILINK.sub(" ", meeting.text))
        words, found, place = _words(" ".join(written)), list[str | None](), 0
        invited = {word for person in meeting.attendees for word in _words(person.name)}
        while place < len(written):
            size = next((n for n in (4, 3, 2) if words[place : place + n] in self._names), 1)
            name = words[place : place + size]
            if name[1:]:
                found.append(self._only(name))
            # "Dana Smith" is not Dana Reyes, and neither is the Dana who is invited.
            elif written[place].istitle() and name[0] not in invited:
                follows = written[place + 1 : place + 2]
                if not (follows and f"{written[place]} {follows[0].title()}" in meeting.text):
                    found.append(self._only(name))
            place += size
        return found

    def _only(self, name: tuple[str, ...]) -> str | None:
        paths = self._names.get(name, ())
        return next(iter(paths)) if len(paths) == 1 else None

    @cached_property
    def _names(self) -> dict[tuple[str, ...], set[str]]:
        """The cards of each name, first name, alias and email address."""
        names = defaultdict(set)
        for path in self.cards:
            names[_words(name_of(path))].add(path)
            names[_words(name_of(path))[:1]].add(path)
        where = "key IN ('aliases', 'alias', 'email', 'emails', 'e-mail', 'mail')"
        for path, key, value, *_ in views.properties(self._index, where, refresh=False):
            if path in self.cards:
                names[_words(str(value)) if "alias" in key else (fold(str(value)),)].add(path)
        return dict(names)


def _words(text: str) -> tuple[str, ...]:
    return tuple(map(fold, re.findall(r"\w+", text)))
