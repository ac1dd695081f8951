"""Undo, and its report, for the chat and the shell."""

from typing import NamedTuple

from brain.agent.prompts import notices
from brain.errors import BrainError
from brain.home import Home
from brain.schedule.jobs import Jobs
from brain.store.changesets import UNDO, is_verbatim
from brain.store.origin import Address
from brain.text import code
from brain.vault.journal import Journal, owner
from brain.vault.undo import reverse
from brain.vault.verbatim import VerbatimWriter


class UndoResult(NamedTuple):
    text: str
    whole: bool


def undo(home: Home, changeset: str | None, by: Address | None = None) -> UndoResult:
    """Reverse a changeset: by default, the newest that still stands."""
    i18n = home.i18n
    changeset = changeset or Journal(home.store).last_standing()
    writer = home.writer(f"{UNDO}{changeset}", owner(by), may_configure=True)
    if is_verbatim(writer.changeset):
        writer = VerbatimWriter(home.vault, home.store, writer.changeset, writer.author)
    undone, kept = reverse(writer, changeset) if changeset else ([], [])
    jobs = Jobs(home.store).reverse(changeset or "", home.clock.now())
    undone, kept = (
        [*map(code, paths), *(home.job_text.name(job.id, job.job) for job in stored)]
        for paths, stored in zip((undone, kept), jobs, strict=True)
    )
    if not undone and not kept:
        raise BrainError(i18n.gettext("There is nothing to undo."))
    lines = []
    if undone:
        notices.add(home.store, f"The owner undid the changes to: {', '.join(undone)}.")
        lines.append(i18n.gettext("Undone: {notes}", notes=", ".join(undone)))
    if kept:
        text = i18n.gettext(
            "Not undone, because later changes are in the way: {notes}",
            notes=", ".join(kept),
        )
        lines.append(text)
    return UndoResult("\n".join(lines), whole=not kept)
