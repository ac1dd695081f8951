"""The vault's score, and the lists of what costs points."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from starlette.responses import Response

from brain.channels.web.pages.common import Paging, remembered, render
from brain.channels.web.visit import Visit
from brain.memory.upkeep import health
from brain.memory.upkeep.health_history import record_score

PAGE_PROBLEMS = 10


def show(visit: Visit) -> Response:
    home, gettext = visit.home, visit.i18n.gettext
    found = remembered(home.index, "health", partial(health.check, home.index))
    lists: dict[str, tuple[str, Sequence[tuple[str, str]]]] = {
        "broken": (gettext("Broken links"), found.broken_links),
        "orphans": (gettext("Notes that nothing links to"), [(p, "") for p in found.orphans]),
        "invalid": (gettext("Cards that break the schema"), found.invalid),
        "skipped": (gettext("Skipped by upkeep"), found.skipped),
    }
    scores = record_score(home.store, found.score)
    return render(
        visit,
        "health.html",
        health=found,
        most=health.POINTS,
        scores={date.fromisoformat(day): score for day, score in scores.items()},
        lists=[
            (title, items, Paging.of(visit, PAGE_PROBLEMS, len(items), name))
            for name, (title, items) in lists.items()
            if items
        ],
    )
