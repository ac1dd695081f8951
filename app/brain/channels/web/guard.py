"""Stands before every route: checks the host, the origin and the cookie, and sets the policies."""

import re

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from brain.channels.web.callers import is_agent, user_of
from brain.channels.web.visit import error_page, home_of
from brain.sign_ins import Kind

# These need no cookie, or check a token themselves. Any other path needs one, route or no route.
_OPEN = re.compile(r"/(sign-in(/[^/]*)?|static/.+|capture|offline|worker\.js|manifest\.json)")
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
# A route may set its own instead.
HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' blob:; media-src 'self' blob:; connect-src 'self'; manifest-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-dns-prefetch-control": "off",
    "cache-control": "no-store",
}


def origin_of(request: Request) -> str | None:
    """Return the origin at which the browser sees us, or None if that is not one of ours."""
    host, public = request.headers.get("host", "").lower(), home_of(request).settings.web_url
    if public == f"https://{host}":
        return public
    return f"http://{host}" if _LOOPBACK.fullmatch(host) else None


def cookie_name(origin: str) -> str:
    # Cookies ignore ports, so two installs on loopback need two names.
    return "__Host-brain" if origin.startswith("https") else f"brain-{origin.rpartition(':')[2]}"


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_policies(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        app = _refusal(request) or self._app
        sign_in = getattr(request.state, "sign_in", None)
        with home_of(request).owners.serving(sign_in and sign_in.address):
            return await app(scope, receive, send_with_policies)


def _refusal(request: Request) -> ASGIApp | None:
    """Return the answer to a request that may not go on. One that may is given its `sign_in`."""
    if not (origin := origin_of(request)):
        return PlainTextResponse("Unknown host. Behind a proxy, set WEB_URL to its address.", 421)
    scope = origin
    if origin.startswith("http:"):
        user = user_of(request.scope["client"], request.scope["server"])
        if home_of(request).settings.is_server and is_agent(user):
            return PlainTextResponse("The agent's user may not use the web app.", 403)
        # A browser sends a cookie to every port of loopback, so it holds only for one user there.
        scope = f"{origin} {user}"
    if request.method not in ("GET", "HEAD") and not _is_from(request, origin):
        return PlainTextResponse("This request came from another site.", 403)
    cookie = request.cookies.get(cookie_name(origin), "")
    request.state.cookie_scope = scope
    request.state.origin = origin
    request.state.sign_in = home_of(request).sign_ins.check(Kind.BROWSER, cookie, scope)
    if request.state.sign_in or _OPEN.fullmatch(request.scope["path"]):
        return None
    return error_page(request, HTTPException(401))


def _is_from(request: Request, origin: str) -> bool:
    """Whether one of our own pages sent this, or no browser did. Another port is another origin."""
    site = request.headers.get("sec-fetch-site", "none")
    return site in ("same-origin", "none") and request.headers.get("origin", origin) == origin
