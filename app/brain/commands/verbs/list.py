"""Opens a list: `/list`, or `/list shopping`. Its buttons come here too: see `lists.View`."""

import re

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.requests import Request

_PRESS = re.compile(r"~(\w*) (\d{1,6})( all)?(?: ([-+<])(\S+))?", re.ASCII)


def run(home: Home, request: Request) -> Reply:
    from brain.commands import lists
    from brain.commands.notes import lookup

    home.index.watch()
    if request.is_press and (press := _PRESS.fullmatch(request.argument)):
        return _pressed(home, request, press)
    if not request.argument:
        return lists.choice(home)
    paths = lookup.typed(home, request.argument)
    paths = [path for path in paths if home.task_finder.in_note(path)] or paths[:1]
    if not paths:
        others = lists.choice(home)
        text = home.i18n.gettext("I have no list of that name.")
        return Reply(f"{text} {others.text}", others.buttons)
    return lists.choice(home, paths) if len(paths) > 1 else lists.draw(home, lists.View(paths[0]))


def _pressed(home: Home, request: Request, press: re.Match[str]) -> Reply:
    from brain.commands import lists
    from brain.commands.ticking import Ticking
    from brain.commands.undoing import undo

    digest, skip, shows_all, action, subject = press.groups()
    if not digest:
        return lists.choice(home, skip=int(skip))
    if len(paths := home.task_finder.notes_with_digest(digest)) != 1:
        return Reply(home.i18n.gettext("I have no list of that name."))
    view = lists.View(paths[0], int(skip), bool(shows_all))
    if not action:
        return lists.draw(home, view)
    if action == lists.UNDO:
        return lists.draw(home, view, news=undo(home, subject, request.address).text)
    ticking, found = Ticking(home, request.address), lists.item_of(home, view.path, subject)
    outcome = ticking.tick_task(found) if action == lists.TICK else ticking.untick_task(found)
    return lists.draw(home, view, subject, outcome.text, ticking.changeset if outcome.undo else "")


# A name has four words at most, so that "/list of things to pack: …" is saved as a message.
COMMAND = Command(
    run,
    lambda i18n: i18n.gettext("Open a list, to tick it off"),
    takes=r"~[ -~]+|[^\s:,]+( [^\s:,]+){0,3}",
)
