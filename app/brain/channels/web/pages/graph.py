"""The graph of all notes, or of those `around` one. `memory/picture` draws it."""

from functools import partial

from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from brain.channels.web.files import visible_path
from brain.channels.web.pages.common import given, remembered, render
from brain.channels.web.visit import Visit
from brain.memory.picture.page import HERE, data


def show(visit: Visit) -> Response:
    index, i18n = visit.home.index, visit.i18n
    if around := given(visit, "around"):
        index.refresh()
        found = data(index, i18n, visible_path(visit.home.vault, around))
    else:
        found = remembered(index, f"graph {i18n.language}", partial(data, index, i18n))
    return render(visit, "graph.html", graph=Markup(found), around=around)


def asset(visit: Visit) -> Response:
    if (kind := visit.request.path_params["kind"]) not in ("css", "js"):
        raise HTTPException(404)
    return FileResponse(HERE / f"page.{kind}", headers={"cache-control": "private, max-age=600"})
