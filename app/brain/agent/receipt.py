"""What a turn changed, by the journal's word and not the model's."""

from brain.home import Home
from brain.markup import code
from brain.schedule import wording
from brain.store import outbox
from brain.store.origin import Address
from brain.vault.journal import Action, Change, Journal

MOST_LINES = 15


def receipt(home: Home, changeset: str) -> list[str]:
    """A line for each job and note, in Markdown."""
    changes = Journal(home.store).changes(changeset)
    created = {change.path for change in changes if change.action is Action.CREATE}
    news = (c for c in changes if not (c.action is Action.EDIT and c.path in created))
    # A job shows as it was left, and first, so that no long list hides when it will run.
    jobs = {c.path: wording.changed(home, c) for c in changes if c.action is Action.JOB}
    notes = dict.fromkeys(_line(home, c) for c in news if c.action is not Action.JOB)
    return [*jobs.values(), *notes]


def send_with_receipt(
    home: Home, to: Address, text: str, changeset: str, reply_to: int | None, turn: int | None
) -> None:
    words, lines = home.words, receipt(home, changeset)
    if (more := len(lines) - MOST_LINES) > 0:
        rest = words.ngettext("… and {count} more change", "… and {count} more changes", more)
        lines[MOST_LINES:] = [rest]
    buttons = [[outbox.Button(words.gettext("Undo"), f"undo {changeset}")]] if lines else []
    text = "\n\n".join(filter(None, [text, "\n".join(lines)]))
    outbox.send(home.store, to, text, reply_to=reply_to, buttons=buttons, turn=turn)


def _line(home: Home, change: Change) -> str:
    words, note = home.words, code(change.path)
    match change.action:
        case Action.CREATE | Action.ATTACH:
            return words.gettext("🆕 Created {note}", note=note)
        case Action.MOVE:
            return words.gettext(
                "📁 Moved {note} to {place}", note=note, place=code(change.target or "")
            )
        case Action.TRASH:
            return words.gettext("🗑 Trashed {note}", note=note)
    return words.gettext("✏️ Changed {note}", note=note)
