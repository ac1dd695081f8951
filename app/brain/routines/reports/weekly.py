"""Makes the weekly review: asks the model for a few lines, saves the note, and sends it."""

from datetime import date
from itertools import count

from brain.agenda.gather import Agendas
from brain.agenda.wording import Wording
from brain.agent.chat.pause import PAUSE
from brain.agent.prompts.outside_text import OutsideText
from brain.locales import Translator
from brain.memory.index import views
from brain.memory.index.database import Index
from brain.receipts import Receipts
from brain.routines.outcomes import SILENT
from brain.routines.reports.chart import chart
from brain.routines.reports.timetable import ASKED, Asked, Weeks
from brain.routines.reports.week import gather
from brain.routines.reports.week_text import WeekText
from brain.schedule.runs import Runs, RunState
from brain.store.origin import Address, Trust
from brain.store.outbox import Button, Outbox
from brain.text import clipped, escaped, quoted
from brain.vault.errors import VaultError
from brain.vault.journal import UPKEEP, Action, Author, Journal, Role
from brain.vault.markdown.active import inert
from brain.vault.names import numbered
from brain.vault.reading.buttons import open_buttons, reference
from brain.vault.schema import REVIEW_TYPE
from brain.vault.writer import Writer

FOLDER = "reviews"
PROMPT_LINES, SUMMARY_MAX_CHARS, LINES_MAX_CHARS, MAX_BUTTONS = 20, 700, 1200, 2
_PROMPT = """\
Weekly review. Below are the facts of the owner's week, which they will see. Reply with \
three or four short sentences to stand above them, in the language with the code "{language}": \
what the week was about, what keeps slipping, and the one thing to do next. Speak to the owner, \
add no facts, repeat no list, and use no tools."""


class WeeklyReview:
    """The review that is due at one time. Each step is safe to repeat after a crash."""

    def __init__(
        self, index: Index, agendas: Agendas, i18n: Translator, weeks: Weeks, at: float
    ) -> None:
        self._index, self._store, self._vault = index, index.store, index.vault
        self._i18n, self._weeks, self._at = i18n, weeks, at
        self._name, self._changeset = weeks.period(at), f"review:{at:.0f}"
        self._week = gather(index, agendas, weeks.last_day(at))
        self._wording = Wording(i18n, index.clock.today())
        self._text = WeekText(self._week, i18n, self._wording)
        asked = ASKED.get(self._store)
        self._run = Runs(self._store).find(asked.run) if asked and asked.review_at == at else None

    def ask_model(self) -> bool:
        """Queue the question for the job session, if that is still to do; return whether it was."""
        store = self._store
        if self._run or self._week.is_empty or PAUSE.get(store):
            return False
        span = (str(self._week.days[n].day) for n in (0, -1))
        where = "day BETWEEN ? AND ? AND author = 'agent' ORDER BY day, line"
        days: dict[date, str] = {}
        for entry in views.entries(self._index, where, *span, refresh=False):
            days[entry.day] = clipped(f"{days.get(entry.day, '')} {entry.text}", SUMMARY_MAX_CHARS)
        facts = [self._text.totals, *self._text.for_chat(PROMPT_LINES)]
        facts += (f"{day}: {summary}" for day, summary in days.items())
        prompt = "\n\n".join(
            [_PROMPT.format(language=self._i18n.language), quoted("\n".join(facts))]
        )
        with store.transaction():
            # Tasks and summaries may be in anyone's words.
            run = Runs(store).add_prompt(prompt, Trust.OUTSIDE)
            ASKED.set(store, Asked(self._at, run, store.clock.now()))
        return True

    def send(self, to: Address, receipts: Receipts) -> None:
        i18n, week, text, lines = self._i18n, self._week, self._text, self._models_lines()
        warnings, buttons = list(week.warnings), list[list[Button]]()
        note = picture = None
        try:
            note, picture = self._save(lines)
        except VaultError as error:
            reason = escaped(i18n.translate(error))
            warnings.append(i18n.gettext("I could not save the review. {reason}", reason=reason))
        if note:
            whole = Button(i18n.gettext("📄 The whole review"), f"open 1 {reference(note)}")
            buttons.append([whole, Button(i18n.gettext("Undo"), f"undo {self._changeset}")])
        cards = [each.path for idle in (week.stalled, week.quiet) for each in idle[:MAX_BUTTONS]]
        buttons += open_buttons([*cards, *(week.old_note or ())[:1]])
        parts = [f"📊 **{text.title}**\n{text.totals}", lines, *text.for_chat()]
        parts += (f"⚠️ {warning}" for warning in warnings)
        with self._store.transaction():
            if picture:
                Outbox(self._store).send(to, text.title, file=picture)
            Outbox(self._store).send(to, "\n\n".join(filter(None, parts)), buttons=buttons)
            # It was told to use no tools, but no change goes unsaid.
            if self._run and receipts.lines(self._run.changeset):
                receipts.send(to, "", self._run.changeset)
            self._weeks.mark_sent(self._at)

    def _models_lines(self) -> str:
        """Return what the model has said by now, and ask no further."""
        run = self._run
        if run and run.state.is_open:
            Runs(self._store).close(run, RunState.HELD)
        nothing = SILENT, self._i18n.gettext("The model gave no reply.")
        if not run or run.state is not RunState.DONE or any(n in run.result for n in nothing):
            return ""
        return clipped(run.result, LINES_MAX_CHARS)

    def _save(self, lines: str) -> tuple[str, str | None]:
        """Return the paths of the note and of the chart. Neither takes the place of a file."""
        vault, week, text = self._vault, self._week, self._text
        author = Author(Role.OUTSIDE) if self._has_outside_text() else UPKEEP
        writer, last = Writer(vault, self._store, self._changeset, author), week.days[-1].day
        with writer.lock():
            saved = {c.action: c.path for c in Journal(self._store).changes(self._changeset)}
            picture = saved.get(Action.ATTACH)
            if not (picture or week.is_empty):
                picture = self._free(f"{vault.attachment_folder(last)}/{self._name}.png")
                writer.attach(
                    picture, chart(text.title, week.days, self._wording.weekdays, self._i18n)
                )
            path = saved.get(Action.CREATE, "")
            if not path:
                path = self._free(f"{FOLDER}/{self._name} review.md")
                parts = [
                    f"---\ntype: {REVIEW_TYPE}\ndescription: {text.title}\ncreated: {last}\n---",
                    f"# {text.title}",
                    text.totals,
                    quoted(inert(lines)),
                    picture and f"!{vault.link(picture, path)}",
                    *map(inert, text.for_note(lambda to, label: vault.link(to, path, label))),
                ]
                path = writer.create(path, "\n\n".join(filter(None, parts)) + "\n")
        return path, picture

    def _free(self, path: str) -> str:
        names = (numbered(self._vault.find(path), n) for n in count(1))
        return next(name for name in names if not self._vault.occupant(name))

    def _has_outside_text(self) -> bool:
        """Whether the note will repeat words that are known not to be the owner's."""
        week, outside = self._week, OutsideText(self._store, self._vault)
        tasks = week.done + week.slipped
        paths = {*(each.path for each in tasks), *(week.old_note or ())[:1]}
        return any(each.outside for each in tasks) or any(map(outside.is_in_shown, paths))
