"""What a page is given: the install, who is looking, and the templates."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from brain.channels.web.history import History
from brain.channels.web.markup import message_html
from brain.errors import BrainError
from brain.home import Home
from brain.locales import Translator
from brain.readers.faults import FILE_MEGABYTES, explain
from brain.sign_ins import SignIn
from brain.store.origin import Address

STATIC = Path(__file__).with_name("static")
TEMPLATES = Environment(
    loader=PackageLoader("brain.channels.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


@cache
def static(name: str) -> str:
    """Return the address of a file in `static/`. It changes with the file, so it is cached."""
    return f"/static/{name}?v={sha256((STATIC / name).read_bytes()).hexdigest()[:8]}"


TEMPLATES.globals.update(static=static, max_megabytes=FILE_MEGABYTES, explain=explain)
TEMPLATES.filters["message"] = message_html


def home_of(request: Request) -> Home:
    home: Home = request.app.state.home
    return home


@dataclass(frozen=True)
class Visit:
    request: Request

    @property
    def home(self) -> Home:
        return home_of(self.request)

    @property
    def sign_in(self) -> SignIn:
        """It is None only on the few pages that `guard.py` leaves open."""
        sign_in: SignIn = self.request.state.sign_in
        return sign_in

    @property
    def address(self) -> Address:
        """The web chat of whoever is looking."""
        return self.sign_in.address

    @property
    def here(self) -> str:
        """This page's path and query, as the browser sent them."""
        scope = self.request.scope
        return b"?".join(filter(None, [scope["raw_path"], scope["query_string"]])).decode("latin-1")

    @cached_property
    def i18n(self) -> Translator:
        """It is fixed to the present language, so that a text costs no query."""
        return self.home.i18n.for_client(self.home.i18n.language)

    def html(self, template: str, /, **values: object) -> str:
        """Fill a template. It is also given `visit`, `gettext` and `ngettext`."""
        given = {"visit": self, "gettext": self.i18n.gettext, "ngettext": self.i18n.ngettext}
        return TEMPLATES.get_template(template).render(given | values)

    def render(self, template: str, /, status: int = 200, **values: object) -> Response:
        return HTMLResponse(self.html(template, **values), status)

    @property
    def unread(self) -> int:
        """How many messages have come since the chat was last looked at."""
        return History(self.home, self.address).count_unread()

    def take_reply(self) -> object:
        """Return, once, the reply to the button that this browser last pressed on a page."""
        return self.request.app.state.replies.pop(self.sign_in.id, None) if self.sign_in else None


def page(path: str, show: Callable[[Visit], Response]) -> Route:
    """Return the route of a page. `show` runs in a thread, and may raise `BrainError`."""
    return Route(path, lambda request: show(Visit(request)))


def error_page(request: Request, error: Exception) -> Response:
    """Say what went wrong: in JSON to a script that asks for that, or else as a page."""
    visit = Visit(request)
    gettext = visit.i18n.gettext
    if isinstance(error, HTTPException):
        status = error.status_code
        known = {401: gettext("You are not signed in."), 404: gettext("There is no such page.")}
        is_worded = error.detail != HTTPStatus(status).phrase
        text = error.detail if is_worded else known.get(status, error.detail)
    elif isinstance(error, BrainError):
        status, text = 400, visit.i18n.translate(error)
    else:
        status, text = 500, gettext("That did not work. The log says why.")
    if (
        "application/json" in request.headers.get("accept", "")
        or "authorization" in request.headers
    ):
        return JSONResponse({"error": text}, status)
    return visit.render("sign_in.html" if status == 401 else "error.html", status, error=text)
