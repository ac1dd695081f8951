"""Trades a one-time link for a cookie."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from brain.channels.web.guard import cookie_name
from brain.channels.web.visit import Visit
from brain.sign_ins import Kind

COOKIE_SECONDS = 400 * 86400  # The most that browsers allow. `sign_ins.py` ends an unused one.


async def sign_in(request: Request) -> Response:
    visit, origin = Visit(request), request.state.origin
    sign_ins = visit.home.sign_ins
    if not (link := sign_ins.check(Kind.LINK, request.path_params["code"])):
        raise HTTPException(401, visit.i18n.gettext("That link has been used, or is too old."))
    response = RedirectResponse("/", 303)
    response.set_cookie(
        cookie_name(origin),
        sign_ins.issue(Kind.BROWSER, link.address, host=origin),
        COOKIE_SECONDS,
        secure=origin.startswith("https"),
        httponly=True,
    )
    return response


ROUTES = [Route("/sign-in/{code}", sign_in)]
