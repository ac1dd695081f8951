"""Lists what a changeset changed, by the journal's word and not the model's."""

from collections.abc import Collection, Iterable

from brain.locales import Translator
from brain.locales.lists import first_lines
from brain.schedule.describe import JobText
from brain.store import Store
from brain.store.origin import Address
from brain.store.outbox import Button, Buttons, Outbox
from brain.text import code
from brain.vault.journal import Action, Change, Journal
from brain.vault.layout import Vault
from brain.vault.names import is_hidden
from brain.vault.reading.buttons import mentioned_buttons
from brain.vault.tasks import Task
from brain.vault.tasks.written import written_by

MAX_LINES, MAX_FOLDED_LINES, MAX_DATES = 15, 30, 10


class Receipts:
    def __init__(self, store: Store, vault: Vault, i18n: Translator, job_text: JobText) -> None:
        self._journal, self._outbox = Journal(store), Outbox(store)
        self._vault, self._i18n, self._job_text = vault, i18n, job_text

    def lines(self, changeset: str) -> list[str]:
        """Return a line of Markdown for each job and note."""
        changes = self._journal.changes(changeset)
        created = {change.path for change in changes if change.action is Action.CREATE}
        shown = (c for c in changes if not (c.action is Action.EDIT and c.path in created))
        # A job shows as it was left, and first, so that no long list hides when it will run.
        jobs = {c.path: self.line(c) for c in changes if c.action is Action.JOB}
        i18n = self._i18n.for_client(self._i18n.language)  # Looked up once, for thousands of lines.
        notes = dict.fromkeys(self.line(c, i18n) for c in shown if c.action is not Action.JOB)
        return [*jobs.values(), *notes]

    def standing_paths(self, changeset: str) -> list[str]:
        """Return the files that a changeset made or changed, where it left them."""
        paths: dict[str, None] = {}
        for change in self._journal.changes(changeset):
            if change.action in (Action.MOVE, Action.TRASH):
                paths.pop(change.path, None)
            if change.action not in (Action.JOB, Action.TRASH):
                paths[change.target or change.path] = None
        return [path for path in paths if not is_hidden(path)]

    def send(
        self,
        to: Address,
        text: str,
        changeset: str,
        reply_to: int | None = None,
        turn: int | None = None,
        own_links: Collection[str] = (),
    ) -> None:
        """Send `text` with the changeset's receipt and Undo, and buttons for the notes in both."""
        from brain.agenda import appointments  # Slow to import, for a short command.

        i18n, lines = self._i18n, self._cut(self.lines(changeset), MAX_LINES)
        buttons = [[Button(i18n.gettext("Undo"), f"undo {changeset}")]] if lines else []
        tasks = list(written_by(self._vault, self._journal.changes(changeset)))
        buttons += appointments.offers(i18n, tasks)
        buttons += mentioned_buttons(i18n, text, self.standing_paths(changeset))
        text = "\n\n".join(filter(None, [text, "\n".join(self._dates(tasks) + lines)]))
        self._outbox.send(
            to, text, reply_to=reply_to, buttons=buttons, turn=turn, own_links=own_links
        )

    def send_folded(self, to: Address, text: str, changeset: str, buttons: Buttons = ()) -> None:
        """Send `text` and Undo, with the receipt folded away beneath it."""
        i18n, lines = self._i18n, self._cut(self.lines(changeset), MAX_FOLDED_LINES)
        undo = [[Button(i18n.gettext("Undo"), f"undo {changeset}")]] if lines else []
        buttons = [*buttons, *mentioned_buttons(i18n, text), *undo]
        lines = self._dates(written_by(self._vault, self._journal.changes(changeset))) + lines
        self._outbox.send(
            to, text, buttons=buttons, details="\n".join(lines).replace("`", "") or None
        )

    def _dates(self, tasks: Iterable[tuple[str, Task]]) -> list[str]:
        """Return a line for each task with a date, so that the owner can see a wrong one."""
        dated = [task for _, task in tasks if task.day or task.start]
        lines = list(map(self._job_text.dated, dated[:MAX_DATES]))
        return first_lines(self._i18n, lines, MAX_DATES, len(dated))

    def _cut(self, lines: list[str], max_lines: int) -> list[str]:
        if (more := len(lines) - max_lines) <= 0:
            return lines
        rest = self._i18n.ngettext("… and {count} more change", "… and {count} more changes", more)
        return [*lines[:max_lines], rest]

    def line(self, change: Change, i18n: Translator | None = None) -> str:
        i18n, note = i18n or self._i18n, code(change.path)
        match change.action:
            case Action.JOB:
                return self._job_text.changed(change)
            case Action.CREATE | Action.ATTACH | Action.COPY:
                return i18n.gettext("🆕 Created {note}", note=note)
            case Action.MOVE:
                place = code(change.target or "")
                return i18n.gettext("📁 Moved {note} to {place}", note=note, place=place)
            case Action.TRASH:
                return i18n.gettext("🗑 Trashed {note}", note=note)
        return i18n.gettext("✏️ Changed {note}", note=note)
