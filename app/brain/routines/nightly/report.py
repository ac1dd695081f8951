"""The sections of the nightly report. Each is read from the vault or our records, not the model."""

import re
import time
from collections.abc import Mapping
from pathlib import PurePosixPath

from brain.home import Home
from brain.memory.index.database import index_of
from brain.memory.index.rows import SHIFT
from brain.memory.search import related
from brain.memory.upkeep.health import Health
from brain.text import clipped, code, escaped

MAX_TASKS, TREND_DAYS, LINE_MAX_CHARS = 7, 7, 120
BAR = 10
_TASK = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)]) \[([ xX/])\] +(\S.*)", re.MULTILINE)
_CODE = re.compile(r"^(`{3,}|~{3,}).*?^\1", re.MULTILINE | re.DOTALL)
_DUE = re.compile(r"📅 *(\d{4}-\d\d-\d\d)")
_LINK = re.compile(r"\[\[(?:[^\]|]*\|)?([^\]]*)\]\]")


def open_tasks(home: Home) -> str:
    """Those with a date first, then those in the notes that changed last."""
    i18n, today = home.i18n, str(home.local(time.time()).date())
    rows = index_of(home).rows(
        f"SELECT path, text FROM sections JOIN notes ON notes.id = sections.id >> {SHIFT}"
        " WHERE kind IN ('note', 'daily') AND instr(text, '[ ]') + instr(text, '[/]')"
        " ORDER BY modified DESC, sections.id"
    )
    tasks = [
        (due[1] if (due := _DUE.search(task)) else "~", task, path)
        for path, text in rows
        for done, task in _tasks(text)
        if not done
    ]
    lines = [i18n.gettext("**Open tasks:** {count}", count=len(tasks))]
    for day, task, path in sorted(tasks, key=lambda found: found[0])[:MAX_TASKS]:
        text = escaped(clipped(_LINK.sub(r"\1", task), LINE_MAX_CHARS))
        lines.append(f"{'⚠️' if day < today else '☐'} {text} · {code(PurePosixPath(path).stem)}")
    return "\n".join(lines)


def goals(home: Home) -> str:
    """The share of each goal note's checkboxes that are ticked."""
    lines = []
    for file in sorted(home.vault.root.glob("goals/*.md"), reverse=True):
        text = home.vault.peek(f"goals/{file.name}")
        if ticks := [done for done, _ in _tasks(text)]:
            title = found[1] if (found := re.search(r"^# +(.+)", text, re.MULTILINE)) else file.stem
            bar = ("▰" * (BAR * sum(ticks) // len(ticks))).ljust(BAR, "▱")
            lines.append(
                f"{bar} {sum(ticks)}/{len(ticks)} {escaped(clipped(title, LINE_MAX_CHARS))}"
            )
    if not lines:
        return home.i18n.gettext("**Goals:** none has a checkbox yet.")
    return "\n".join([home.i18n.gettext("**Goals**"), *lines[:MAX_TASKS]])


def health(home: Home, found: Health, trend: Mapping[str, float]) -> str:
    scores = " → ".join(f"{score:.0f}" for score in list(trend.values())[-TREND_DAYS:])
    return home.i18n.gettext(
        "**Health:** {scores} of 100 (broken links: {broken}, orphans: {orphans})",
        scores=scores,
        broken=len(found.broken_links),
        orphans=len(found.orphans),
    )


def random_card(home: Home) -> str:
    """A card from the archive or, while a vault is too young to have one, any card."""
    found = related.random_archived(home, time.time())
    any_card = (
        "SELECT * FROM notes WHERE kind = 'note' AND description != '' AND NOT core"
        " AND path NOT LIKE 'goals/%' AND path NOT LIKE 'MOC/%' ORDER BY random() LIMIT 1"
    )
    for card in [found.archived] if found else index_of(home).rows(any_card, refresh=False):
        about = escaped(clipped(card["description"], 2 * LINE_MAX_CHARS))
        return home.i18n.gettext("**Recall:** {note} {about}", note=code(card["path"]), about=about)
    return ""


def _tasks(text: str) -> list[tuple[bool, str]]:
    return [(mark in "xX", task.strip()) for mark, task in _TASK.findall(_CODE.sub("", text))]
