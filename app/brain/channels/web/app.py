"""Puts the web app together."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware

from brain.channels.web import buttons, files, installing, pages, signing_in
from brain.channels.web.callers import Attempts
from brain.channels.web.chat import capture, view
from brain.channels.web.chat.channel import WebChannel
from brain.channels.web.guard import Guard
from brain.channels.web.visit import error_page
from brain.errors import BrainError
from brain.home import Home


def web_app(home: Home) -> Starlette:
    parts = (signing_in, installing, capture, view, buttons, files, pages)
    app = Starlette(
        routes=[route for part in parts for route in part.ROUTES],
        middleware=[Middleware(Guard)],
        exception_handlers=dict.fromkeys((HTTPException, BrainError, Exception), error_page),
    )
    app.router.redirect_slashes = False
    app.state.home, app.state.replies = home, {}
    app.state.channel, app.state.attempts = WebChannel(home.store), Attempts(home.clock)
    return app
