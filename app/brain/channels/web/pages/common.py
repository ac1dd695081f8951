"""What the pages share: paging, dates in words, and a memory for what is slow to work out."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote, urlencode
from weakref import WeakKeyDictionary

from starlette.exceptions import HTTPException
from starlette.responses import Response

from brain.agenda.wording import Wording
from brain.channels.web.notes.urls import note_url, search_url
from brain.channels.web.visit import TEMPLATES, Visit
from brain.memory.index.database import Index
from brain.text import clipped
from brain.text.wikilinks import as_read, with_link_words
from brain.vault.names import name_of

T = TypeVar("T")
_MEMORY = WeakKeyDictionary[Index, dict[str, tuple[object, Any]]]()
_MARKS = re.compile(r"^(?:[-*+>#]+\s+|\[.\] )+|\*\*|==|%%|`+|\[[!^][\w-]+\][+-]?|<br ?/?>")
# Where a table's cells and a list's items meet, once their lines have been joined.
_JOINTS = re.compile(r"(?:(?<!\S)(?:\|[-:|]*+|:?---[-:|]*+|[-*] \[.\]|>)(?:\s++|$))++")


class Paging(NamedTuple):
    """The part of a list that a page shows. `name` is its parameter in the address."""

    skip: int
    size: int
    total: int = 0
    name: str = "skip"

    @classmethod
    def of(cls, visit: Visit, size: int, total: int | None = None, name: str = "skip") -> "Paging":
        """Read the parameter. If the list has shrunk below it, the last page is shown."""
        skip = number(visit, name)
        if total is not None and skip >= total:
            skip = max(total - 1, 0) // size * size
        return cls(skip, size, total or 0, name)

    @property
    def end(self) -> int:
        return self.skip + self.size

    def cut(self, items: Sequence[T]) -> Sequence[T]:
        return items[self.skip : self.end]


def given(visit: Visit, name: str) -> str:
    return visit.request.query_params.get(name, "").replace("\0", "").strip()


def number(visit: Visit, name: str) -> int:
    return int(text) if re.fullmatch("[0-9]{1,9}", text := given(visit, name)) else 0


def chosen_day(visit: Visit) -> date | None:
    if not (text := given(visit, "day")):
        return None
    try:
        if date(1000, 1, 1) < (day := date.fromisoformat(text)) < date(9000, 1, 1):
            return day
    except ValueError:
        pass
    raise HTTPException(400, visit.i18n.gettext("There is no such day as {day}.", day=text[:40]))


def remembered(index: Index, name: str, work: Callable[[], T]) -> T:
    """Refresh the index, and do the work again only if that has changed since the last time."""
    state, memory = (index.state(), index.clock.today()), _MEMORY.setdefault(index, {})
    if name not in memory or memory[name][0] != state:
        memory[name] = state, work()
    found: T = memory[name][1]
    return found


def words(markdown: str) -> str:
    """Return a line of a note as it reads."""
    return as_read(_JOINTS.sub("· ", _MARKS.sub("", with_link_words(markdown).strip()))).strip("· ")


def render(visit: Visit, template: str, /, **values: object) -> Response:
    """Fill a template, which is also given `wording`, `when` and `here`."""
    clock = visit.home.clock
    wording = Wording(visit.i18n, clock.today())

    def when(instant: float) -> str:
        at = clock.local(instant)
        return f"{wording.short_day(at.date())}, {at:%H:%M}"

    def here(**changes: object) -> str:
        """Return this page's address with other parameters. An empty one is left out."""
        query = {k: v for k, v in ({**visit.request.query_params} | changes).items() if v}
        return f"{quote(visit.request.scope['path'])}?{urlencode(query)}".removesuffix("?")

    return visit.render(template, 200, wording=wording, when=when, here=here, **values)


TEMPLATES.globals |= {"note_url": note_url, "search_url": search_url}
TEMPLATES.filters |= {"name": name_of, "words": words, "clipped": clipped}
