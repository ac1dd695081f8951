"""The daily notes' entries, newest first, and a calendar of how many each day has."""

import math
from datetime import date, timedelta
from typing import NamedTuple

from markupsafe import Markup
from starlette.responses import Response

from brain.agenda.items import days_from
from brain.channels.web.notes import spans
from brain.channels.web.notes.renderer import Renderer
from brain.channels.web.pages.common import Paging, chosen_day, render
from brain.channels.web.visit import Visit
from brain.memory.index.days import Placed, entries_by_day, latest
from brain.vault.markdown import daily

PAGE_ENTRIES, ENTRY_CHARS, WEEKS, SHADES = 20, 2000, 20, 4


class Entry(NamedTuple):
    path: str
    day: date
    time: str
    kind: str
    html: Markup
    is_cut: bool


def show(visit: Visit) -> Response:
    index, today = visit.home.index, visit.home.clock.today()
    index.refresh()
    last = chosen_day(visit) or today
    paging = Paging.of(visit, PAGE_ENTRIES)
    found, total = latest(index, last, paging.size, paging.skip)
    renderer = Renderer(visit.home, visit.i18n)
    # The calendar stays put while a day in it is chosen.
    end = today if 0 <= (today - last).days < (WEEKS - 1) * 7 else last
    days = days_from(end - timedelta(end.weekday() + (WEEKS - 1) * 7), end)
    counts = entries_by_day(index, days[0], end)
    busiest = max(counts.values(), default=1)
    return render(
        visit,
        "timeline.html",
        entries=[_entry(renderer, each) for each in found],
        paging=paging._replace(total=total),
        last=last,
        days=days,
        counts=counts,
        shades={day: math.ceil(count / busiest * SHADES) for day, count in counts.items()},
    )


def _entry(renderer: Renderer, placed: Placed) -> Entry:
    path, day, time, kind, place = placed
    note = renderer.text(path)
    span, edges = spans.body_of(note), [*daily.starts(note), len(note)]
    if 0 <= place < len(edges) - 1:
        span = spans.Span(note.find("\n", edges[place]) + 1 or len(note), edges[place + 1])
    span, is_cut = spans.first_page(note, span, ENTRY_CHARS)
    return Entry(path, day, time, kind, renderer.body(path, span), is_cut)
