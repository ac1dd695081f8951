"""What a turn changed, by the journal's word and not the model's."""

from brain.home import Home
from brain.schedule import describe
from brain.store import outbox
from brain.store.origin import Address
from brain.text import code
from brain.vault.journal import Action, Change, Journal

MAX_LINES = 15


def receipt(home: Home, changeset: str) -> list[str]:
    """A line for each job and note, in Markdown."""
    changes = Journal(home.store).changes(changeset)
    created = {change.path for change in changes if change.action is Action.CREATE}
    news = (c for c in changes if not (c.action is Action.EDIT and c.path in created))
    # A job shows as it was left, and first, so that no long list hides when it will run.
    jobs = {c.path: describe.changed(home, c) for c in changes if c.action is Action.JOB}
    notes = dict.fromkeys(_line(home, c) for c in news if c.action is not Action.JOB)
    return [*jobs.values(), *notes]


def send_with_receipt(
    home: Home, to: Address, text: str, changeset: str, reply_to: int | None, turn: int | None
) -> None:
    i18n, lines = home.i18n, receipt(home, changeset)
    if (more := len(lines) - MAX_LINES) > 0:
        rest = i18n.ngettext("… and {count} more change", "… and {count} more changes", more)
        lines[MAX_LINES:] = [rest]
    buttons = [[outbox.Button(i18n.gettext("Undo"), f"undo {changeset}")]] if lines else []
    text = "\n\n".join(filter(None, [text, "\n".join(lines)]))
    outbox.send(home.store, to, text, reply_to=reply_to, buttons=buttons, turn=turn)


def _line(home: Home, change: Change) -> str:
    i18n, note = home.i18n, code(change.path)
    match change.action:
        case Action.CREATE | Action.ATTACH:
            return i18n.gettext("🆕 Created {note}", note=note)
        case Action.MOVE:
            return i18n.gettext(
                "📁 Moved {note} to {place}", note=note, place=code(change.target or "")
            )
        case Action.TRASH:
            return i18n.gettext("🗑 Trashed {note}", note=note)
    return i18n.gettext("✏️ Changed {note}", note=note)
