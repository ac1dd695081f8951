"""Search, with filters. With nothing asked for, it shows the newest notes and ways to browse."""

import re
from functools import partial

from markupsafe import Markup, escape
from starlette.responses import Response

from brain.channels.web.pages.common import Paging, given, remembered, render
from brain.channels.web.visit import Visit
from brain.errors import BrainError
from brain.memory.index import terms
from brain.memory.index.columns import NoteKind
from brain.memory.index.database import Index
from brain.memory.search.query import Order, keywords
from brain.memory.search.search import Results
from brain.workspace import remarks
from brain.workspace.search import Found, find

PAGE_HITS, MAX_CHOICES = 20, 40
FILTERS = ("type", "folder", "tag", "since", "until", "sort")
_WRITTEN = f"+kind IN ('{NoteKind.NOTE}', '{NoteKind.DATED}')"
_CHOICES = {
    "type": "SELECT plain_type FROM notes WHERE plain_type NOT NULL GROUP BY 1",
    "folder": f"SELECT folder FROM notes WHERE folder != '' AND {_WRITTEN} GROUP BY 1",
    "tag": "SELECT tag FROM tags GROUP BY 1",
}


def show(visit: Visit) -> Response:
    index, query, paging = visit.home.index, given(visit, "q"), Paging.of(visit, PAGE_HITS)
    filters = {name: given(visit, name) for name in FILTERS}
    is_asked = bool(query or any(filters.values()))
    seek = partial(
        find, index, None, query, paging.size, offset=paging.skip, reads_files=False, plain=True
    )
    try:
        found, error = seek(filters=filters if is_asked else {"sort": Order.NEWEST}), ""
    except BrainError as fault:
        found, error = Found(), visit.i18n.translate(fault)
    return render(
        visit,
        "search.html",
        query=query,
        filters=filters,
        choices=remembered(index, "choices", partial(_choices, index)) if not error else {},
        is_asked=is_asked,
        error=error,
        results=found.notes,
        caveats=list(remarks.caveats(visit.i18n, found, "“{}”".format)),
        paging=paging._replace(total=found.notes.total),
        marked=partial(_marked, _sought(query, found.notes)),
    )


def _choices(index: Index) -> dict[str, list[str]]:
    """Return the commonest values of each filter, to suggest. Any other can be typed."""
    commonest = f"ORDER BY count(*) DESC, 1 LIMIT {MAX_CHOICES}"
    return {
        name: [value for (value,) in index.rows(f"{sql} {commonest}", refresh=False)]
        for name, sql in _CHOICES.items()
    }


def _sought(query: str, results: Results) -> set[str]:
    corrected = (word for _, sought in results.corrections for word in sought)
    return set(terms.indexed(" ".join([*keywords(query), *corrected])).split())


def _marked(sought: set[str], text: str) -> Markup:
    pieces = re.split(r"(\w+)", text)
    return Markup().join(
        Markup("<mark>{}</mark>").format(piece)
        if place % 2 and sought and not sought.isdisjoint(terms.of_piece(piece).split())
        else escape(piece)
        for place, piece in enumerate(pieces)
    )
