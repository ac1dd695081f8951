"""The sections of the nightly report. Each is read from the vault or our records, not the model."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import PurePosixPath

from brain.locales import Translator
from brain.memory.index.database import Index
from brain.memory.index.rows import SHIFT
from brain.memory.search import related
from brain.memory.upkeep.health import Health, Problem
from brain.text import clipped, code, escaped
from brain.vault.layout import GOALS, MAPS, Vault
from brain.vault.tasks import Status, checkboxes_in, tasks_in

MAX_TASKS, TREND_DAYS, LINE_MAX_CHARS = 7, 7, 120
BAR = 10
_LINK = re.compile(r"\[\[(?:[^\]|]*\|)?([^\]]*)\]\]")


def open_tasks(index: Index, i18n: Translator) -> str:
    """List the open tasks: those with a date first, then those in the notes that changed last."""
    today, settings = index.clock.today(), index.vault.settings.tasks
    rows = index.rows(
        f"SELECT path FROM sections JOIN notes ON notes.id = sections.id >> {SHIFT}"
        " WHERE kind IN ('note', 'dated') AND instr(text, '[ ]') + instr(text, '[/]')"
        " GROUP BY path ORDER BY modified DESC, min(sections.id)"
    )
    tasks = [
        (task, path)
        for (path,) in rows
        for task in tasks_in(index.vault.peek(path), settings, path)
        if task.status is Status.OPEN
    ]
    lines = [i18n.gettext("**Open tasks:** {count}", count=len(tasks))]
    for task, path in sorted(tasks, key=lambda found: found[0].due or date.max)[:MAX_TASKS]:
        mark = "⚠️" if task.due and task.due < today else "☐"
        text = escaped(clipped(_LINK.sub(r"\1", task.text), LINE_MAX_CHARS))
        due = f" 📅 {task.due}" if task.due else ""
        lines.append(f"{mark} {text}{due} · {code(PurePosixPath(path).stem)}")
    return "\n".join(lines)


def goals(vault: Vault, i18n: Translator) -> str:
    """Show the share of each goal note's checkboxes that are ticked."""
    lines = []
    for file in sorted(vault.root.glob(f"{GOALS}/*.md"), reverse=True):
        text = vault.peek(f"{GOALS}/{file.name}")
        statuses = [task.status for task in checkboxes_in(text, vault.settings.tasks)]
        if ticks := [each is Status.DONE for each in statuses if each is not Status.CANCELLED]:
            title = found[1] if (found := re.search(r"^# +(.+)", text, re.MULTILINE)) else file.stem
            bar = ("▰" * (BAR * sum(ticks) // len(ticks))).ljust(BAR, "▱")
            lines.append(
                f"{bar} {sum(ticks)}/{len(ticks)} {escaped(clipped(title, LINE_MAX_CHARS))}"
            )
    if not lines:
        return i18n.gettext("**Goals:** none has a checkbox yet.")
    return "\n".join([i18n.gettext("**Goals**"), *lines[:MAX_TASKS]])


def health(i18n: Translator, found: Health, trend: Mapping[str, float]) -> str:
    scores = " → ".join(f"{score:.0f}" for score in list(trend.values())[-TREND_DAYS:])
    return i18n.gettext(
        "**Health:** {scores} of 100 (broken links: {broken}, orphans: {orphans})",
        scores=scores,
        broken=len(found.broken_links),
        orphans=len(found.orphans),
    )


def not_tidied(i18n: Translator, failed: Sequence[Problem]) -> str:
    lines = [f"{code(path)}: {escaped(reason)}" for path, reason in failed[:MAX_TASKS]]
    heading = i18n.gettext("**Notes that could not be tidied:** {count}", count=len(failed))
    return "\n".join([heading, *lines])


def random_card(index: Index, i18n: Translator) -> str:
    """Show a card from the archive or, while a vault is too young to have one, any card."""
    found = related.random_archived(index, index.clock.now())
    any_card = (
        "SELECT * FROM notes WHERE kind = 'note' AND description != '' AND NOT core"
        f" AND path NOT LIKE '{GOALS}/%' AND path NOT LIKE '{MAPS}/%' ORDER BY random() LIMIT 1"
    )
    cards = [found.archived] if found else index.rows(any_card, refresh=False)
    if not cards:
        return ""
    about = escaped(clipped(cards[0]["description"], 2 * LINE_MAX_CHARS))
    return i18n.gettext("**Recall:** {note} {about}", note=code(cards[0]["path"]), about=about)
