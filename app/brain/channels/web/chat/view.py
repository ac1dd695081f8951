"""Serves the chat: its page, the stream that keeps it current, its buttons and its files."""

import asyncio
import json
import os
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import suppress

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from brain import commands
from brain.channels.web.chat.channel import WebChannel
from brain.channels.web.files import file_response, visible_path
from brain.channels.web.history import NO_END, PAGE_ITEMS, History, Item
from brain.channels.web.markup import message_html
from brain.channels.web.visit import Visit, page
from brain.store import Bell
from brain.store.requests import Requests
from brain.text import clipped

# The least and the most time between two looks. Not every change is announced.
GAP_SECONDS, LOOK_SECONDS = 0.03, 1
# A proxy closes a stream that is silent for long.
LOOKS_PER_BEAT = 20
TOAST_SECONDS = 5
MAX_NOTIFICATIONS, NOTIFICATION_CHARS = 5, 200


def _number(text: object, default: float = 0) -> float:
    return float(str(text)) if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", str(text)) else default


def show(visit: Visit) -> Response:
    history = History(visit.home, visit.address)
    before = _number(visit.request.query_params.get("before"), NO_END)
    unread = history.unread(items := history.items(before))
    history.mark_seen(items)
    return visit.render(
        "chat.html",
        items=items,
        first_unread=unread[0].id if unread else None,
        is_live=before == NO_END,
        has_earlier=len(items) >= PAGE_ITEMS,
        menu=commands.menu(visit.i18n),
    )


def unread(visit: Visit) -> Response:
    """Count the unread messages, and give the words of the latest, for `unread.js` to notify of."""
    history = History(visit.home, visit.address)
    count = history.count_unread()
    latest = history.unread(history.items())[-MAX_NOTIFICATIONS:] if count else []
    texts = [{"id": each.message.id, "text": _opening(each.message.text)} for each in latest]
    return JSONResponse({"count": count, "latest": texts})


def _opening(markdown: str) -> str:
    lines = (line.striptags() for line in message_html(markdown).split("\n"))
    return clipped(" · ".join(filter(None, lines)), NOTIFICATION_CHARS)


async def stream(request: Request) -> Response:
    return StreamingResponse(_changes(Visit(request)), media_type="text/event-stream")


async def _changes(visit: Visit) -> AsyncIterator[str]:
    """Yield the order of the items whenever one changes, with the HTML of those that did.

    The first event has them all, so a page that was away misses nothing.
    """
    channel: WebChannel = visit.request.app.state.channel
    history, shown, quiet = History(visit.home, visit.address), None, 0
    yield "retry: 1000\n\n"
    while not channel.is_closed and visit.home.sign_ins.stands(visit.sign_in):
        news = channel.news
        if (items := await asyncio.to_thread(history.items)) != shown:
            yield await asyncio.to_thread(_event, visit, items, shown or [])
            await asyncio.to_thread(history.mark_seen, items)
            shown = items
        elif (quiet := quiet + 1) % LOOKS_PER_BEAT == 0:
            yield ":\n\n"
        await asyncio.sleep(GAP_SECONDS)
        with suppress(TimeoutError):
            await asyncio.wait_for(news.wait(), LOOK_SECONDS)


def _event(visit: Visit, items: list[Item], shown: list[Item]) -> str:
    html = {each.id: visit.html("chat_item.html", item=each) for each in items if each not in shown}
    return f"data: {json.dumps({'order': [each.id for each in items], 'html': html})}\n\n"


async def press(request: Request) -> Response:
    """Queue a press on a button of the chat, as any channel does, and answer with its toast."""
    visit, form = Visit(request), await request.form(max_files=0, max_fields=9)
    home, key, text = visit.home, f"web:{secrets.token_hex()}", f"/{form.get('command')}"
    message = History(home, visit.address).message(int(_number(form.get("message"))))
    if message and message.approval_id and message.address != visit.address:
        # A job's question, which waits for a terminal. Only the chat that was asked may answer.
        reply = await asyncio.to_thread(commands.press, home, key, message.address, text)
        return JSONResponse({"toast": reply.toast if reply else ""})
    number = message.id if message else None
    # Not in a thread, so that the command cannot run before its toast is waited for.
    if not commands.submit(home, key, visit.address, number, text, is_press=True):
        raise HTTPException(400, visit.i18n.gettext("This button is no longer valid."))
    has_toast = any(each.key == key for each in Requests(home.store).waiting(Bell.COMMANDS))
    toast = await request.app.state.channel.toast_of(key, TOAST_SECONDS) if has_toast else ""
    return JSONResponse({"toast": toast})


def file(visit: Visit) -> Response:
    """Serve the file of a message. One that a command made is outside the vault."""
    home, number = visit.home, int(_number(visit.request.path_params["number"]))
    if not ((message := History(home, visit.address).message(number)) and message.file):
        raise HTTPException(404)
    path = message.file
    is_made = os.path.isabs(path) and os.path.isfile(path)
    return file_response(home.vault.root / (path if is_made else visible_path(home.vault, path)))


ROUTES = [
    page("/chat", show),
    page("/chat/unread", unread),
    Route("/chat/stream", stream),
    Route("/chat/press", press, methods=["POST"], max_body_size=2**16),
    page("/chat/file/{number}", file),
]
