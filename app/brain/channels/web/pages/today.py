"""The first page: what is on today, what is overdue, and the week ahead."""

from datetime import timedelta
from itertools import groupby

from starlette.responses import Response

from brain.agenda.drawing import WEEK
from brain.agenda.items import days_from
from brain.agenda.wording import ICONS, hours, urgency
from brain.channels.web.pages.common import Paging, chosen_day, number, render
from brain.channels.web.visit import Visit

DAY_ITEMS, OVERDUE_ITEMS, AHEAD_ITEMS = 50, 15, 5


def show(visit: Visit) -> Response:
    home = visit.home
    first = chosen_day(visit) or home.clock.today()
    max_overdue = number(visit, "late") + OVERDUE_ITEMS
    agenda = home.agendas.gather(first, max_overdue=max_overdue)
    # Apart, since a span lists a task only once.
    ahead = home.agendas.gather(first + timedelta(1), WEEK - 1, max_overdue=0, refresh=False)
    by_day = {day: list(items) for day, items in groupby(ahead.items, lambda item: item.day)}
    return render(
        visit,
        "today.html",
        agenda=agenda,
        paging=Paging.of(visit, DAY_ITEMS, len(agenda.items)),
        late=Paging.of(visit, OVERDUE_ITEMS, agenda.overdue_count, "late"),
        week={first: agenda.items} | dict.fromkeys(days_from(ahead.first, ahead.last), ()) | by_day,
        weeks=[first - timedelta(WEEK), first + timedelta(WEEK)],
        max_ahead=AHEAD_ITEMS,
        icons=ICONS,
        hours=hours,
        urgency=urgency,
    )
