"""`POST /press`: runs any command or button for a page. `templates/base.html` has its form."""

import asyncio
import re
import secrets
from dataclasses import replace
from pathlib import PurePosixPath

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from brain import commands
from brain.channels.web.markup import message_html
from brain.channels.web.visit import Visit
from brain.store.outbox import Outbox
from brain.text import link


def own_path(given: object) -> str:
    """Return `given` if it is a path of this site, or else the first page's."""
    return str(given) if re.fullmatch(r"/(?![/\\])[^\x00-\x1f]*", str(given)) else "/"


async def press(request: Request) -> Response:
    """Answer in JSON if asked to. Otherwise go to the page `next`, which shows the reply."""
    visit, form = Visit(request), await request.form(max_files=0, max_fields=9)
    key, text = f"web:{secrets.token_hex()}", f"/{form.get('command')}"
    reply = await asyncio.to_thread(commands.press, visit.home, key, visit.address, text)
    if reply is None:
        raise HTTPException(400, visit.i18n.gettext("This button is no longer valid."))
    if reply.file:
        number = Outbox(visit.home.store).send(visit.address, "", file=reply.file)
        download = link(PurePosixPath(reply.file).name, f"/chat/file/{number}")
        reply = replace(reply, text=f"{reply.text}\n\n{download}")
    if "application/json" in request.headers.get("accept", ""):
        buttons = [button._asdict() for row in reply.buttons for button in row]
        html = message_html(reply.text)
        return JSONResponse({"html": html, "toast": reply.toast, "buttons": buttons})
    request.app.state.replies[visit.sign_in.id] = reply
    return RedirectResponse(own_path(form.get("next")), 303)


ROUTES = [Route("/press", press, methods=["POST"], max_body_size=2**16)]
