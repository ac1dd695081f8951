"""Puts the web app together."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware

from brain.channels.web import buttons, files, pages, signing_in
from brain.channels.web.guard import Guard
from brain.channels.web.visit import error_page
from brain.errors import BrainError
from brain.home import Home


def web_app(home: Home) -> Starlette:
    app = Starlette(
        routes=[*signing_in.ROUTES, *buttons.ROUTES, *files.ROUTES, *pages.ROUTES],
        middleware=[Middleware(Guard)],
        exception_handlers=dict.fromkeys((HTTPException, BrainError, Exception), error_page),
    )
    app.router.redirect_slashes = False
    app.state.home, app.state.replies = home, {}
    return app
