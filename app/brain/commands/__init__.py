"""Slash commands and buttons, written once for every channel."""

import importlib
import logging
import pkgutil
import re
from functools import cache

from brain.commands import verbs
from brain.commands.base import Command, Group, Reply
from brain.errors import BrainError
from brain.home import Home
from brain.locales import Translator
from brain.store import Bell
from brain.store.origin import Address
from brain.store.outbox import Outbox
from brain.store.requests import Request, Requests
from brain.store.turns import CHAT, Turns
from brain.text import encodable

# Claude Code's own commands that open a dialog, or that would reconfigure it behind our back.
NEED_TERMINAL = (
    *("agents", "config", "context", "exit", "export", "hooks", "ide", "login", "logout", "mcp"),
    *("plugin", "quit", "rewind", "statusline", "theme"),
)
# Telegram's commands have no hyphens.
ALIASES = {"new": "clear", "usage": "cost", "add-dir": "add_dir"}
ALIASES |= dict.fromkeys(NEED_TERMINAL, "terminal")
STOP_WORDS = {"stop", "стоп", "стой", "dur", "durdur", "to'xta", "toxta", "тўхта"}
# Within their groups, these come first. The rest follow by name.
FIRST = ("today", "search", "note", "list", "jobs", "undo", "status")
log = logging.getLogger(__name__)


@cache
def _names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(verbs.__path__)]


def _command(name: str) -> Command:
    """Import and return one command."""
    command: Command = importlib.import_module(f"{verbs.__name__}.{name}").COMMAND
    return command


def menu(i18n: Translator) -> dict[str, str]:
    """Return each command's summary, group by group, with the everyday ones first."""

    def place(name: str) -> tuple[int, int]:
        return group_of(name).value, FIRST.index(name) if name in FIRST else len(FIRST)

    names = sorted(_names(), key=place)
    return {name: summary(i18n) for name in names if (summary := _command(name).summary)}


def group_of(name: str) -> Group:
    """Return the group of a name in either menu."""
    name = name.replace("-", "_")
    return _command(name).group if name in _names() else Group.CONVERSATION


def interactive_menu(i18n: Translator) -> dict[str, str]:
    """Return the menu with the commands that `brain chat` carries out by itself."""
    return {name.replace("_", "-"): summary for name, summary in menu(i18n).items()} | {
        "show": i18n.gettext("Open a tool's folded output"),
        "think": i18n.gettext("Open the last turn's thinking"),
        "exit": i18n.gettext("Leave, as Ctrl-D does"),
    }


def parse(text: str, *, is_press: bool = False) -> tuple[str, str] | None:
    """Return a command's name and argument, or None if the text is an ordinary message."""
    match = re.fullmatch(r"/([\w-]+)(?:@\w+)?(?:\s+(.*))?", text.strip(), re.DOTALL)
    if not match:
        return None
    name, argument = match[1].lower(), encodable(match[2] or "")
    if not (name := name if name in _names() else ALIASES.get(name, "")):
        return None
    command = _command(name)
    if command.is_skill or (command.button_only and not is_press):
        return None
    fits = re.fullmatch(command.takes, argument, re.DOTALL | re.IGNORECASE | re.ASCII)
    return (name, argument) if fits or not (argument or command.button_only) else None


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
        handler = Bell.COMMANDS if _command(name).run else Bell.SESSION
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
        if not request or request.done or not _command(request.name).run:
            return Reply()
        requests.finish(request)  # Or the channel's runner would take it too.
    return _run(home, request)[0]


def run_request(home: Home, request: Request) -> Reply:
    """Carry out a queued command, and queue its reply."""
    once = _command(request.name).once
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
    run = _command(request.name).run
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
