"""Stores a command as a request, carries it out, and queues its reply."""

import logging
import re

from brain.commands.base import Reply
from brain.commands.registry import command_named, parse
from brain.errors import BrainError
from brain.home import Home
from brain.store import Bell
from brain.store.origin import Address
from brain.store.outbox import Outbox
from brain.store.requests import Request, Requests
from brain.store.turns import CHAT, Turns

STOP_WORDS = {"stop", "стоп", "стой", "dur", "durdur", "to'xta", "toxta", "тўхта"}
log = logging.getLogger(__name__)


def submit(
    home: Home,
    key: str,
    origin: Address,
    message_id: int | None,
    text: str,
    *,
    is_press: bool = False,
    is_edit: bool = False,
) -> bool:
    """Queue the owner's `text` if it is a command; return whether it was one."""
    requests = Requests(home.store)
    with home.store.transaction():
        if requests.find(key):
            # Seen before, so it is not run again. If edited into plain words, it is a message.
            return not is_edit or parse(text) is not None
        turn = Turns(home.store, CHAT).current()
        if turn and home.owners.whose(turn.address) != home.owners.whose(origin):
            turn = None  # Nobody stops another's turn.
        if turn and _is_stop_word(text):
            text = "/stop"
        if not (parsed := parse(text, is_press=is_press)):
            return False
        name, argument = parsed
        if name == "stop" and not argument:
            # Bound to this turn, so that a late stop cannot end the next one.
            argument = str(turn.id if turn else 0)
        handler = Bell.COMMANDS if command_named(name).run else Bell.SESSION
        requests.add(key, origin, message_id, name, argument, handler, is_press)
    return True


def press(home: Home, key: str, origin: Address, text: str) -> Reply | None:
    """Carry out a button that is in no message, and return its reply instead of queueing it.

    Return None if `text` is no command. One for the session is only queued, and replies later.
    """
    requests = Requests(home.store)
    with home.store.transaction():
        if not submit(home, key, origin, None, text, is_press=True):
            return None
        request = requests.find(key)
        if not request or request.done or not command_named(request.name).run:
            return Reply()
        requests.finish(request)  # Or the channel's runner would take it too.
    return _run(home, request)[0]


def run_request(home: Home, request: Request) -> Reply:
    """Carry out a queued command, and queue its reply."""
    once = command_named(request.name).once
    if once is not None and re.fullmatch(once, request.argument, re.IGNORECASE):
        Requests(home.store).begin(request)
    reply, failed = _run(home, request)
    with home.store.transaction():
        if reply.text or reply.file:
            Outbox(home.store).send(
                request.address,
                reply.text,
                reply_to=request.message_id,
                replaces=request.message_id if reply.in_place and request.is_press else None,
                buttons=reply.buttons,
                file=reply.file,
            )
        Requests(home.store).finish(request, failed=failed)
    return reply


def _run(home: Home, request: Request) -> tuple[Reply, bool]:
    """Return a command's reply, and whether it failed."""
    run = command_named(request.name).run
    assert run is not None
    with home.owners.serving(request.address):
        if request.failed:
            text = home.i18n.gettext(
                "I was cut off while doing that. See whether it was done before you try again."
            )
            return Reply(text), True
        try:
            return run(home, request), False
        except BrainError as error:
            return Reply(home.i18n.translate(error)), True
        except Exception:
            log.exception("/%s failed", request.name)
            return Reply(home.i18n.gettext("That did not work. The log says why.")), True


def _is_stop_word(text: str) -> bool:
    return re.sub("[‘’ʻʼ`]", "'", text.strip().rstrip(".!").casefold()) in STOP_WORDS
