"""Trades a one-time link for a cookie, and serves `/devices`, where sign-ins are ended."""

import re

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from brain.channels.web.guard import cookie_name
from brain.channels.web.visit import Visit
from brain.sign_ins import LINK_MINUTES, Kind, SignIn

COOKIE_SECONDS = 400 * 86400  # The most that browsers allow. `sign_ins.py` ends an unused one.
FORM_BYTES = 4096
# Each names the later ones too.
_BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
_SYSTEMS = ("iPhone", "iPad", "Android", "Windows", "Mac", "Linux")


def redeem(visit: Visit, kind: Kind, secret: str, refusal: str) -> SignIn:
    """Return what a link or a token stands for, or refuse it and count that against the caller."""
    attempts = visit.request.app.state.attempts
    attempts.allow(visit.request, visit.i18n)
    if not (found := visit.home.sign_ins.check(kind, secret)):
        attempts.fail(visit.request)
        raise HTTPException(401, refusal)
    return found


async def open_link(request: Request) -> Response:
    # A chat app's preview or a browser's guess would use the link up. They get only the form.
    is_robot = re.search(r"(?i)bot[ /]|preview", request.headers.get("user-agent", ""))
    if request.method == "HEAD" or is_robot or "sec-purpose" in request.headers:
        raise HTTPException(401)
    return _sign_in(Visit(request), request.path_params["code"])


async def paste_link(request: Request) -> Response:
    """Take a link from the form. An app on an iPhone's home screen cannot open one."""
    pasted = str((await request.form(max_files=0)).get("link"))
    return _sign_in(Visit(request), pasted.strip().rpartition("/")[2])


def _sign_in(visit: Visit, code: str) -> Response:
    origin, response = visit.request.state.origin, RedirectResponse("/", 303)
    try:
        refusal = visit.i18n.gettext("That link has been used, or is too old.")
        link = redeem(visit, Kind.LINK, code, refusal)
    except HTTPException:
        if visit.sign_in:
            return response
        raise
    if visit.sign_in:
        visit.home.sign_ins.revoke(visit.sign_in.id, visit.address)
    with visit.home.owners.serving(link.address):
        visit.home.i18n.start_from(visit.request.headers.get("accept-language", ""))
    name = _device_name(visit.request.headers.get("user-agent", ""))
    response.set_cookie(
        cookie_name(origin),
        visit.home.sign_ins.issue(
            Kind.BROWSER, link.address, name, visit.request.state.cookie_scope
        ),
        COOKIE_SECONDS,
        secure=origin.startswith("https"),
        httponly=True,
    )
    return response


def _device_name(user_agent: str) -> str:
    browser = next((name for mark, name in _BROWSERS.items() if mark in user_agent), None)
    system = next((name for name in _SYSTEMS if name in user_agent), None)
    return ", ".join(filter(None, [browser, system])) or user_agent


async def devices(request: Request) -> Response:
    visit, form = Visit(request), await request.form(max_files=0)
    sign_ins, link, token = visit.home.sign_ins, None, None
    action = form.get("action") if request.method == "POST" else None
    if action == "link":
        link = sign_ins.link(visit.address)
    elif action == "token":
        token = sign_ins.issue(Kind.TOKEN, visit.address, str(form.get("name", "")))
    elif action:
        sign_ins.revoke(str(action), visit.address)
        return RedirectResponse("/devices", 303)
    shown = [each for each in sign_ins.visible_to(visit.address) if each.kind is not Kind.LINK]
    return visit.render("devices.html", shown=shown, link=link, token=token, minutes=LINK_MINUTES)


ROUTES = [
    Route("/sign-in/{code}", open_link),
    Route("/sign-in", paste_link, methods=["POST"], max_body_size=FORM_BYTES),
    Route("/devices", devices, methods=["GET", "POST"], max_body_size=FORM_BYTES),
]
