"""Slash commands and buttons, written once for both front ends."""

import importlib
import logging
import pkgutil
import re
from functools import cache

from brain.commands import verbs
from brain.commands.base import Command, Reply
from brain.errors import BrainError
from brain.home import Home
from brain.locales import Translator
from brain.store import outbox, requests
from brain.store.origin import Address
from brain.store.requests import Request
from brain.store.turns import CHAT, Turns

# Claude Code's own commands that open a dialog, or that would reconfigure it behind our back.
NEED_TERMINAL = (
    *("agents", "config", "context", "exit", "export", "hooks", "ide", "login", "logout", "mcp"),
    *("plugin", "quit", "rewind", "statusline", "theme"),
)
# Telegram's commands have no hyphens.
ALIASES = {"new": "clear", "usage": "cost", "add-dir": "add_dir"}
ALIASES |= dict.fromkeys(NEED_TERMINAL, "terminal")
STOP_WORDS = {"stop", "стоп", "стой", "dur", "durdur", "to'xta", "toxta", "тўхта"}
log = logging.getLogger(__name__)


@cache
def _names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(verbs.__path__)]


def _command(name: str) -> Command:
    """Only the one that is wanted is imported."""
    command: Command = importlib.import_module(f"{verbs.__name__}.{name}").COMMAND
    return command


def menu(i18n: Translator) -> dict[str, str]:
    return {name: summary(i18n) for name in _names() if (summary := _command(name).summary)}


def terminal_menu(i18n: Translator) -> dict[str, str]:
    """With those that `brain chat` carries out by itself."""
    return {name.replace("_", "-"): summary for name, summary in menu(i18n).items()} | {
        "show": i18n.gettext("Open a tool's folded output"),
        "think": i18n.gettext("Open the last turn's thinking"),
        "exit": i18n.gettext("Leave, as Ctrl-D does"),
    }


def submit(
    home: Home, key: str, origin: Address, message_id: int | None, text: str, button: bool = False
) -> bool:
    """Queue the owner's `text` if it is a command; return whether it was one."""
    store = home.store
    with store.transaction():
        if requests.known(store, key):
            return True
        turn = Turns(store, CHAT).current()
        if turn and _is_stop_word(text):
            text = "/stop"
        match = re.fullmatch(r"/([\w-]+)(?:@\w+)?(?:\s+(.*))?", text.strip(), re.DOTALL)
        if not match:
            return False
        name, argument = match[1].lower(), match[2] or ""
        name = name if name in _names() else ALIASES.get(name, "")
        command = _command(name) if name else None
        if command is None or command.is_skill or (command.button_only and not button):
            return False
        if command.takes_no_text and argument:
            return False
        if name == "stop" and not argument.isdecimal():
            # Bound to this turn, so that a late stop cannot end the next one.
            argument = str(turn.id if turn else 0)
        handler = origin.channel if command.run else "session"
        requests.add(store, key, origin, message_id, name, argument, handler)
    return True


def run_request(home: Home, request: Request) -> Reply:
    run = _command(request.name).run
    assert run is not None
    failed = True
    try:
        reply, failed = run(home, request), False
    except BrainError as error:
        reply = Reply(str(error))
    except Exception:
        log.exception("/%s failed", request.name)
        reply = Reply(home.i18n.gettext("That did not work. The log says why."))
    with home.store.transaction():
        if reply.text or reply.file:
            outbox.send(
                home.store,
                request.origin,
                reply.text,
                reply_to=request.message_id,
                buttons=reply.buttons,
                file=reply.file,
            )
        requests.finish(home.store, request, failed=failed)
    return reply


def _is_stop_word(text: str) -> bool:
    return re.sub("[‘’ʻʼ`]", "'", text.strip().rstrip(".!").casefold()) in STOP_WORDS
