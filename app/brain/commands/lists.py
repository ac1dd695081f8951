"""Draws a note's checkboxes as buttons that tick in place, and the choice of such notes."""

from typing import NamedTuple

from brain.commands.base import Reply
from brain.home import Home
from brain.memory.index.columns import NoteKind
from brain.schedule.task_finder import Found
from brain.store.outbox import Button
from brain.text import clipped, code, escaped
from brain.text.wikilinks import as_read
from brain.vault.names import name_of
from brain.vault.tasks import Status, Task, keys

PAGE_ITEMS, PAGE_NOTES, LABEL_MAX_CHARS = 20, 10, 48
TICK, UNTICK, UNDO = "+", "-", "<"


class View(NamedTuple):
    """What a list shows. As a button holds it: `~1a2b3c4d 20 all`."""

    path: str
    skip: int = 0
    shows_all: bool = False  # With what was ticked before today.

    def button(self, label: str, action: str = "") -> Button:
        place = f"list ~{keys.digest(self.path)} {self.skip}"
        words = [place, "all" if self.shows_all else "", action]
        return Button(label, " ".join(filter(None, words)))


def draw(home: Home, view: View, pressed: str = "", news: str = "", undo: str = "") -> Reply:
    """Draw a page. `pressed` is the key of an item that stays in sight, and `undo` a changeset."""
    i18n, today = home.i18n, home.clock.today()
    every = [found.task for found in home.task_finder.in_note(view.path)]
    if not every:
        return Reply(i18n.gettext("{note} has no checkboxes.", note=code(view.path)))
    fresh = [
        t for t in every if t.status is Status.OPEN or t.completed == today or t.key == pressed
    ]
    tasks = every if view.shows_all else fresh
    view = view._replace(skip=view.skip if view.skip < len(tasks) else 0)
    rows = [[_item(view, task)] for task in tasks[view.skip : view.skip + PAGE_ITEMS]]
    ways = []
    if view.skip:
        ways.append(view._replace(skip=max(view.skip - PAGE_ITEMS, 0)).button("‹"))
    if (more := len(tasks) - view.skip - PAGE_ITEMS) > 0:
        label = i18n.gettext("{count} more ›", count=more)
        ways.append(view._replace(skip=view.skip + PAGE_ITEMS).button(label))
    if hidden := len(every) - len(fresh):
        show, hide = (
            i18n.gettext("Show ticked ({count})", count=hidden),
            i18n.gettext("Hide ticked"),
        )
        ways.append(View(view.path, 0, not view.shows_all).button(hide if view.shows_all else show))
    if undo:
        ways.append(view.button(i18n.gettext("Undo"), UNDO + undo))
    left = i18n.gettext("{count} left", count=sum(task.status is Status.OPEN for task in every))
    text = f"**{escaped(name_of(view.path))}** · {left}\n{news}".strip()
    return Reply(text, [*rows, ways] if ways else rows, in_place=True)


def choice(home: Home, paths: list[str] | None = None, skip: int = 0) -> Reply:
    """Offer these notes or, by default, all that have open tasks: newest first, dated ones last."""
    i18n, is_all = home.i18n, paths is None
    if paths is None:
        rows = home.index.rows(
            "SELECT path FROM notes WHERE path IN (SELECT path FROM tasks WHERE status = 'open')"
            " AND +kind IN (?1, ?2) ORDER BY kind = ?2, modified DESC, path",
            *(NoteKind.NOTE, NoteKind.DATED),
        )
        paths = [path for (path,) in rows]
    if not paths:
        return Reply(i18n.gettext("No note has open tasks. Try “Add milk to my shopping list”."))
    buttons = [
        [View(path).button(clipped(path.removesuffix(".md"), LABEL_MAX_CHARS * 2))]
        for path in paths[skip : skip + PAGE_NOTES]
    ]
    text = i18n.gettext("Which list?")
    if (more := len(paths) - skip - PAGE_NOTES) > 0 and is_all:
        label = i18n.gettext("{count} more ›", count=more)
        buttons.append([Button(label, f"list ~ {skip + PAGE_NOTES}")])
    elif more > 0:
        text += " " + i18n.gettext("… and {count} more", count=more)
    return Reply(text, buttons, in_place=True)


def item_of(home: Home, path: str, key: str) -> Found | None:
    return next((found for found in home.task_finder.in_note(path) if found.task.key == key), None)


def _item(view: View, task: Task) -> Button:
    mark = {Status.OPEN: "☐", Status.DONE: "✅", Status.CANCELLED: "✖️"}[task.status]
    label = f"{mark} {clipped(as_read(task.title), LABEL_MAX_CHARS)}"
    action = TICK if task.status is Status.OPEN else UNTICK
    return view.button(f"{label} · {task.day}" if task.day else label, action + task.key)
