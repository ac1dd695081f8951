"""Finds the commands in `verbs/`, lists them for a menu, and tells one from a message."""

import importlib
import pkgutil
import re
from functools import cache

from brain.commands import verbs
from brain.commands.base import Command, Group
from brain.locales import Translator
from brain.text import encodable

# Claude Code's own commands that open a dialog, or that would reconfigure it behind our back.
NEED_TERMINAL = (
    *("agents", "config", "context", "exit", "export", "hooks", "ide", "login", "logout", "mcp"),
    *("plugin", "quit", "rewind", "statusline", "theme"),
)
# Telegram's commands have no hyphens.
ALIASES = {"new": "clear", "usage": "cost", "add-dir": "add_dir"}
ALIASES |= dict.fromkeys(NEED_TERMINAL, "terminal")
# Within their groups, these come first. The rest follow by name.
FIRST = ("today", "search", "note", "list", "jobs", "undo", "status")


@cache
def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(verbs.__path__)]


def command_named(name: str) -> Command:
    """Import and return one command."""
    command: Command = importlib.import_module(f"{verbs.__name__}.{name}").COMMAND
    return command


def menu(i18n: Translator) -> dict[str, str]:
    """Return each command's summary, group by group, with the everyday ones first."""

    def place(name: str) -> tuple[int, int]:
        return group_of(name).value, FIRST.index(name) if name in FIRST else len(FIRST)

    ordered = sorted(names(), key=place)
    return {name: summary(i18n) for name in ordered if (summary := command_named(name).summary)}


def group_of(name: str) -> Group:
    """Return the group of a name in either menu."""
    name = name.replace("-", "_")
    return command_named(name).group if name in names() else Group.CONVERSATION


def interactive_menu(i18n: Translator) -> dict[str, str]:
    """Return the menu with the commands that `brain chat` carries out by itself."""
    return {name.replace("_", "-"): summary for name, summary in menu(i18n).items()} | {
        "show": i18n.gettext("Open a tool's folded output"),
        "think": i18n.gettext("Open the last turn's thinking"),
        **({} if i18n.is_server else {"login": i18n.gettext("Sign in to a Claude subscription")}),
        "exit": i18n.gettext("Leave, as Ctrl-D does"),
    }


def parse(text: str, *, is_press: bool = False) -> tuple[str, str] | None:
    """Return a command's name and argument, or None if the text is an ordinary message."""
    match = re.fullmatch(r"/([\w-]+)(?:@\w+)?(?:\s+(.*))?", text.strip(), re.DOTALL)
    if not match:
        return None
    name, argument = match[1].lower(), encodable(match[2] or "")
    if not (name := name if name in names() else ALIASES.get(name, "")):
        return None
    command = command_named(name)
    if command.is_skill or (command.button_only and not is_press):
        return None
    fits = re.fullmatch(command.takes, argument, re.DOTALL | re.IGNORECASE | re.ASCII)
    return (name, argument) if fits or not (argument or command.button_only) else None
