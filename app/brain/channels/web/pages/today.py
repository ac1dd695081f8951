"""The first page: what is on today, and what is overdue."""

from starlette.responses import Response

from brain.agenda.wording import Wording
from brain.channels.web.visit import Visit

MAX_OVERDUE = 50


def show(visit: Visit) -> Response:
    agenda = visit.home.agendas.gather(max_overdue=MAX_OVERDUE)
    return visit.render("today.html", agenda=agenda, wording=Wording(visit.i18n, agenda.today))
