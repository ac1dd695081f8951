"""Finds the text that was sent to us or filed from outside text, wherever it stands now."""

import os
from collections.abc import Iterator

from brain.store import Store
from brain.vault.authorship import lines_by, wording
from brain.vault.authorship.lineage import Lineage
from brain.vault.journal import Action, Author, Change, Journal, Role
from brain.vault.layout import Vault
from brain.vault.markdown.links import links_in, without_links
from brain.vault.names import is_note, name_of

# So many words of a line are known again among others.
TELLING_WORDS = 3


class Marks:
    def __init__(self, store: Store, vault: Vault) -> None:
        self._vault, self._journal, self.lineage = vault, Journal(store), Lineage(store)

    def was_sent(self, path: str) -> bool:
        """Whether this is an attachment, or was one before it was moved."""
        return any(map(self._vault.is_attachment, self.lineage.places(path)))

    def is_known(self, path: str) -> bool:
        """Whether this was sent to us, or the agent has changed it."""
        roles, places = (Role.OUTSIDE, Role.AGENT), self.lineage.places(path)
        return self.was_sent(path) or any(
            self._journal.has_role(p, r) for p in places for r in roles
        )

    def filed_places(self, path: str) -> list[str]:
        """Return the paths at which the agent changed this text at the word of outside text."""
        return [p for p in self.lineage.places(path) if self._journal.has_role(p, Role.OUTSIDE)]

    def trail(self, path: str) -> Iterator[tuple[str, Author, Change]]:
        """Yield each change to this text under any of its paths, with its changeset and author."""
        for place in self.lineage.places(path):
            yield from self._journal.trail(place)

    def gave_name(self, change: Change, path: str) -> bool:
        """Whether a change of its trail had a part in a file's path. A later rename ends that."""
        if change.action not in (Action.CREATE, Action.MOVE):
            return False
        given = change.target or change.path
        return name_of(given) == name_of(path) or given in self._journal.former_paths(path)

    def was_named(self, path: str) -> bool:
        """Whether the agent named this file at the word of outside text."""
        return any(
            author.role is Role.OUTSIDE and self.gave_name(change, path)
            for _, author, change in self.trail(path)
        )

    def written(self, path: str) -> set[str]:
        """Return the lines that were ever filed in a note from outside text."""
        found = (lines_by(self._journal, p, [Role.OUTSIDE]) for p in self.filed_places(path))
        return set[str]().union(*found) - {""}

    def lines(self, path: str) -> set[str]:
        """Return those that still stand, as they read now: ticked, relinked or added to."""
        if not (written := self.written(path)):
            return set()
        present = set(map(str.strip, self._vault.peek(path).splitlines()))
        found, changed = written & present, written - present
        whole = {phrase for line in changed for phrase in _phrases(line) if phrase.strip()}
        parts = {part for line in changed for part in _telling_parts(line)}
        for line in present - found if whole else ():
            if any(p in whole or any(part in p for part in parts) for p in _phrases(line)):
                found.add(line)
        return found

    def candidates(self) -> set[str]:
        """Return each path that may hold outside text with nothing to show it."""
        routes = self.lineage.routes()
        sent = (to for p, to in routes.targets.items() if self._vault.is_attachment(p))
        return routes.onward(set(self._journal.outside_paths()).union(*sent))

    def standing_paths(self) -> set[str]:
        """Return each path, present or former, of a file in which such text still stands."""
        found: set[str] = set()
        for path in filter(self._is_there, self.candidates()):
            if self.was_sent(path) or self.lines(path) or self.was_named(path):
                found |= self.lineage.places(path)
        return found

    def lost_notes(self) -> list[str]:
        """Return the notes with filed lines that are gone, and whose text has not been found."""
        routes, notes = self.lineage.routes(), filter(is_note, self._journal.outside_paths())
        return [path for path in notes if not any(map(self._is_there, routes.onward([path])))]

    def _is_there(self, path: str) -> bool:
        return not path.startswith(".") and os.path.exists(f"{self._vault.root}/{path}")


def _phrase(text: str) -> str:
    return f" {' '.join(wording(text))} "


def _phrases(line: str) -> tuple[str, str]:
    """Return a line's words with its links, and without them."""
    return _phrase(line), _phrase(without_links(line))


def _telling_parts(line: str) -> Iterator[str]:
    """Yield the longer runs of words that a move leaves as they are, also those inside a link."""
    inner = (text for link in links_in(line) for text in (link.label or "", link.fragment))
    phrases = map(_phrase, (without_links(line), *inner))
    return (phrase for phrase in phrases if len(phrase.split()) >= TELLING_WORDS)
