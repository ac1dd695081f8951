"""What the journal holds: the latest changesets, one of them whole, and one note's history."""

from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.responses import Response

from brain.channels.web.pages.common import Paging, number, render
from brain.channels.web.pages.diffs import Diff, diff
from brain.channels.web.visit import Visit
from brain.store.changesets import CAPTURE, STARTER, UNDO
from brain.vault.journal import Action, Author, Journal, Logged, Role

PAGE_CHANGESETS, FIRST_CHANGES, FIRST_ROWS = 10, 3, 8
PAGE_CHANGES, SOME_ROWS, PAGE_ROWS = 10, 15, 100


class Shown(NamedTuple):
    logged: Logged
    number: int  # Its place in its list.
    line: str  # Markdown, as in a receipt.
    diff: Diff


class Changeset(NamedTuple):
    name: str
    at: float
    author: str
    is_undone: bool
    changes: list[Shown]
    more: int = 0

    @property
    def is_undo(self) -> bool:
        return self.name.startswith(UNDO)

    @property
    def can_be_undone(self) -> bool:
        return not self.is_undone and self.name not in (CAPTURE, STARTER)


def author_of(visit: Visit, author: Author) -> str:
    """Say who made a change and, in a household, for whom."""
    i18n, owners = visit.i18n, visit.home.owners
    role = {
        Role.OWNER: i18n.gettext("By hand"),
        Role.AGENT: i18n.gettext("The agent"),
        Role.OUTSIDE: i18n.gettext("The agent, from outside text"),
        Role.UPKEEP: i18n.gettext("Upkeep"),
        Role.SYNC: i18n.gettext("Sync"),
        Role.TEMPLATE: i18n.gettext("A template"),
    }[author.role]
    is_named = author.address and owners.is_shared
    return f"{role} · {owners.whose(author.address).name}" if is_named else role


def show(visit: Visit) -> Response:
    journal = Journal(visit.home.store)
    recent = journal.recent(-1)
    paging, changesets = Paging.of(visit, PAGE_CHANGESETS, len(recent)), []
    for name, at, is_undone in paging.cut(recent):
        log, total = journal.log_of_changeset(name, FIRST_CHANGES, 0)
        shown = [_shown(visit, each, place, FIRST_ROWS) for place, each in enumerate(log)]
        author = author_of(visit, log[0].author)
        changesets.append(Changeset(name, at, author, is_undone, shown, total - len(log)))
    return _page(visit, changesets, paging)


def show_one(visit: Visit) -> Response:
    name, paging = visit.request.path_params["changeset"], _paging(visit, PAGE_CHANGES)
    log, total = Journal(visit.home.store).log_of_changeset(name, paging.size, paging.skip)
    if not log:
        raise HTTPException(404)
    shown = [_shown(visit, each, n, SOME_ROWS) for n, each in enumerate(log, paging.skip)]
    author, is_undone = author_of(visit, log[0].author), all(each.undone for each in log)
    changesets = [Changeset(name, log[-1].at, author, is_undone, shown)]
    paging = paging._replace(total=total)
    return _page(visit, changesets, paging)


def show_history(visit: Visit) -> Response:
    path, paging = visit.request.path_params["path"], _paging(visit, PAGE_CHANGES)
    if "/." in f"/{path}":
        raise HTTPException(404)
    log, total = Journal(visit.home.store).log_of_file(path, paging.size, paging.skip)
    changesets = [
        Changeset(
            *(each.changeset, each.at, author_of(visit, each.author), each.undone),
            [_shown(visit, each, place, SOME_ROWS)],
        )
        for place, each in enumerate(log, paging.skip)
    ]
    paging = paging._replace(total=total)
    return _page(visit, changesets, paging, path)


def _page(visit: Visit, changesets: list[Changeset], paging: Paging, path: str = "") -> Response:
    values = {"changesets": changesets, "paging": paging, "start": number(visit, "from")}
    return render(visit, "changes.html", path=path, **values)


def _paging(visit: Visit, size: int) -> Paging:
    """A page that goes on with one change's diff `from` some row has that change alone."""
    return Paging.of(visit, 1 if number(visit, "from") else size)


def _shown(visit: Visit, logged: Logged, place: int, rows: int) -> Shown:
    change, start = logged.change, number(visit, "from")
    path = change.target or change.path
    is_shown = change.action is not Action.JOB and "/." not in f"/{path}"
    sides = (change.before, change.after) if is_shown else (None, None)
    old, new = ((side or b"").decode(errors="replace") for side in sides)
    found = diff(old, new, PAGE_ROWS if start else rows, skip=start)
    return Shown(logged, place, visit.home.receipts.line(change), found)
