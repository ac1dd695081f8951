"""The types that define a command and its reply."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from brain.home import Home
from brain.locales import Translator
from brain.store.outbox import Buttons
from brain.store.requests import Request


@dataclass(frozen=True)
class Reply:
    text: str = ""  # Markdown, sent as a message; with `file`, its caption.
    buttons: Buttons = ()
    file: str | None = None  # A path in the vault, or an absolute one.
    toast: str = ""  # Shown briefly over the button that was pressed.
    spent: bool = False  # Remove the buttons of the message in which one was pressed.
    in_place: bool = False  # It replaces the message in which a button was pressed.


def stale_button(i18n: Translator) -> Reply:
    """Return the reply to a press on a button whose subject is gone."""
    return Reply(toast=i18n.gettext("This button is no longer valid."), spent=True)


class Group(Enum):
    """The sections of /help and of the menu, in their order."""

    EVERYDAY = auto()
    NOTES = auto()
    CONVERSATION = auto()
    PROJECTS = auto()
    SYSTEM = auto()


@dataclass(frozen=True)
class Command:
    """A slash command or a button. A module in `verbs/` holds one as `COMMAND`, and names it.

    `run` needs no model and runs in a thread of the channel. A `BrainError` becomes its reply.
    """

    run: Callable[[Home, Request], Reply] | None  # None: `agent/chat/controls.py` carries it out.
    summary: Callable[[Translator], str] | None = None  # Without one it is in no menu.
    button_only: bool = False
    is_skill: bool = False  # Only listed here. It goes to the model, as a message does.
    # A regular expression for what may follow its name. With anything else there, the text is an
    # ordinary message, and is saved: "/plan a trip to Rome".
    takes: str = ""
    # One for the arguments with which a second run would do a second thing, such as put a task off
    # by another day. After a crash it is then not run again, and the owner is told.
    once: str | None = None
    group: Group = Group.EVERYDAY
