"""Undo, and its report, for the chat and the shell."""

import time
from typing import NamedTuple

from brain.agent import news
from brain.errors import BrainError
from brain.home import Home
from brain.markup import code
from brain.schedule import wording
from brain.schedule.jobs import Jobs
from brain.vault.journal import Journal
from brain.vault.undo import reverse


class Outcome(NamedTuple):
    text: str
    whole: bool


def undo(home: Home, changeset: str | None) -> Outcome:
    """Reverse a changeset: by default, the newest that still stands."""
    words = home.words
    changeset = changeset or Journal(home.store).last_standing()
    writer = home.writer(f"undo:{changeset}", may_configure=True)
    undone, kept = reverse(writer, changeset) if changeset else ([], [])
    jobs = Jobs(home.store).reverse(changeset or "", time.time())
    undone, kept = (
        [*map(code, paths), *(wording.name(home, job.id, job.job) for job in stored)]
        for paths, stored in zip((undone, kept), jobs, strict=True)
    )
    if not undone and not kept:
        raise BrainError(words.gettext("There is nothing to undo."))
    lines = []
    if undone:
        news.add(home.store, f"The owner undid the changes to: {', '.join(undone)}.")
        lines.append(words.gettext("Undone: {notes}", notes=", ".join(undone)))
    if kept:
        text = words.gettext(
            "Not undone, because later changes are in the way: {notes}",
            notes=", ".join(kept),
        )
        lines.append(text)
    return Outcome("\n".join(lines), whole=not kept)
