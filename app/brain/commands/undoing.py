"""Undoes a changeset and words the outcome, for the chat and the shell."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from brain.agent.prompts import notices
from brain.errors import BrainError
from brain.home import Home
from brain.locales import Translator
from brain.receipts import MAX_LINES
from brain.schedule.jobs import Jobs, StoredJob
from brain.store.changesets import UNDO, is_verbatim
from brain.store.origin import Address
from brain.text import code
from brain.vault.journal import Change, Journal, Role, owner
from brain.vault.layout import Vault
from brain.vault.undo import Obstacle, reverse
from brain.vault.verbatim import VerbatimWriter


class UndoResult(NamedTuple):
    text: str
    whole: bool


def undo(home: Home, changeset: str | None, by: Address | None = None) -> UndoResult:
    """Reverse a changeset, whole or not at all. The default is their newest that still stands."""
    with home.owners.serving(by):
        return _undo(home, changeset, by)


def _undo(home: Home, changeset: str | None, by: Address | None) -> UndoResult:
    i18n, journal, jobs = home.i18n, Journal(home.store), Jobs(home.store)
    is_named = bool(changeset)
    changeset = changeset or journal.last_standing()
    if not changeset or not journal.is_standing(changeset):
        raise BrainError(i18n.gettext("There is nothing to undo."))
    me, maker = home.owners.whose(by), journal.made_for(changeset)
    if maker and not me.is_admin and (other := home.owners.whose(maker)) != me:
        raise BrainError(i18n.gettext("Only {name} can undo that.", name=other.name))
    writer = home.writer(f"{UNDO}{changeset}", owner(by), may_configure=True)
    if is_verbatim(writer.changeset):
        writer = VerbatimWriter(home.vault, home.store, writer.changeset, writer.author)
    with writer.lock():
        with home.store.dry_run():
            _, changed_jobs = jobs.reverse(changeset, home.clock.now())
        obstacles = dict.fromkeys(_names(home, changed_jobs), Obstacle.CHANGED)
        if not obstacles:
            files = reverse(writer, changeset, partial(_is_generated, home.vault))
            obstacles = {code(path): why for path, why in files.obstacles.items()}
        if obstacles:
            lines = _refusal(i18n, obstacles)
            if not is_named:
                journal.pass_over(changeset)
                text = i18n.gettext(
                    "The next undo passes over this change. To try it again, give its name: {name}",
                    name=code(changeset),
                )
                lines.append(text)
            return UndoResult("\n".join(lines), whole=False)
        undone_jobs, _ = jobs.reverse(changeset, home.clock.now())
    lines = []
    if undone := _listed(i18n, [*_names(home, undone_jobs), *map(code, files.undone)]):
        _tell_agent(home, undone_jobs, files.undone)
        lines.append(i18n.gettext("Undone: {notes}", notes=undone))
    if already := _listed(i18n, list(map(code, files.already))):
        text = i18n.gettext(
            "Left alone, since already removed, renamed or changed back: {notes}", notes=already
        )
        lines.append(text)
    if not lines:  # Another undo got there first.
        raise BrainError(i18n.gettext("There is nothing to undo."))
    return UndoResult("\n".join(lines), whole=not already)


def _tell_agent(home: Home, jobs: list[StoredJob], paths: Iterable[str]) -> None:
    """Leave a notice. The next turn may be clean, so a job of outside text's is only numbered."""
    journal = Journal(home.store)
    names = [
        f"job {each.id}" if journal.has_role(str(each.id), Role.OUTSIDE) else name
        for each, name in zip(jobs, _names(home, jobs), strict=True)
    ]
    undone = _listed(home.i18n, [*names, *map(code, paths)])
    notices.add(home.store, f"The owner undid the changes to: {undone}.")


def _refusal(i18n: Translator, obstacles: dict[str, Obstacle]) -> list[str]:
    """Return the lines that say what is in the way."""
    reasons = {
        Obstacle.CHANGED: i18n.gettext("Later changes are in the way:"),
        Obstacle.MISSING: i18n.gettext("Renamed or removed since:"),
        Obstacle.NOT_IN_TRASH: i18n.gettext("No longer in the trash:"),
        Obstacle.REPLACED: i18n.gettext("Rewritten since, or another note now has this name:"),
        Obstacle.NAME_TAKEN: i18n.gettext("Another note has taken the old name:"),
    }
    lines = [i18n.gettext("Nothing was undone.")]
    for obstacle, reason in reasons.items():
        if names := sorted(name for name, why in obstacles.items() if why is obstacle):
            lines.append(f"{reason} {_listed(i18n, names)}")
    return lines


def _is_generated(vault: Vault, path: str, change: Change) -> bool:
    """Return whether this file is a map that upkeep generates, and the change only renewed it."""
    from brain.memory.upkeep import maps  # Slow to import, and seldom needed.

    sides = ((side or b"").decode(errors="replace") for side in (change.before, change.after))
    return maps.is_ours(vault.peek(path)) and maps.is_renewal(*sides)


def _names(home: Home, jobs: list[StoredJob]) -> list[str]:
    return [home.job_text.name(stored.id, stored.job) for stored in jobs]


def _listed(i18n: Translator, names: list[str]) -> str:
    if (more := len(names) - MAX_LINES) > 0:
        rest = i18n.ngettext("… and {count} more change", "… and {count} more changes", more)
        return f"{', '.join(names[:MAX_LINES])} {rest}"
    return ", ".join(names)
