"""The sections of the evening report. Only the summary is the model's."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from brain.agenda.drawing import Drawing, action_rows
from brain.agenda.gather import Agendas
from brain.agenda.items import Item, Kind
from brain.agenda.wording import Wording
from brain.locales import Translator
from brain.locales.lists import first_lines, first_names
from brain.memory.index import views
from brain.memory.index.database import Index
from brain.memory.upkeep.health import Problem
from brain.routines.nightly.state import Summary
from brain.routines.reports.week import done_in
from brain.text import code, escaped, quoted
from brain.text.wikilinks import as_read
from brain.vault.layout import WEEKLY_GOALS
from brain.vault.names import name_of

MAX_LINES, FIRST_THINGS, MAX_SUMMARIES, MAX_BUTTON_ROWS = 7, 4, 6, 5
# A pass that runs before this hour tells of the day before.
DAY_ENDS_AT = 5


class Evening:
    def __init__(self, index: Index, agendas: Agendas, i18n: Translator) -> None:
        self._index, self._agendas, self._i18n = index, agendas, i18n
        self._day = (index.clock.local() - timedelta(hours=DAY_ENDS_AT)).date()
        self._wording = Wording(i18n, index.clock.today())

    @property
    def title(self) -> str:
        day = self._wording.weekday_and_date(self._day)
        return self._i18n.gettext("🌙 **Nightly pass, {day}**", day=day)

    def summaries(self, summaries: Sequence[Summary]) -> Iterator[str]:
        """Word what the model wrote of each day. What it made of outside text is a quotation."""
        vault, i18n = self._index.vault, self._i18n
        dated = [(vault.day_of(each.note) or self._day, each) for each in summaries]
        dated.sort(key=lambda pair: (pair[0], pair[1].is_outside))
        if len(dated) > MAX_SUMMARIES:
            yield i18n.gettext("The summaries of earlier days are in their daily notes.")
        previous = self._day
        for day, summary in dated[-MAX_SUMMARIES:]:
            heading = [f"**{self._wording.long_day(day)}**"] if day != previous else []
            text, previous = summary.text, day
            yield "\n".join([*heading, quoted(f"📨 {text}") if summary.is_outside else text])

    def tasks(self) -> Drawing:
        """List what was done, what is open, and tomorrow's first things."""
        i18n, day, line = self._i18n, self._day, self._wording.line
        agenda = self._agendas.gather(day, 2, max_overdue=MAX_LINES)
        done = [self._wording.title(self._item(each)) for each in done_in(self._index, day, day)]
        left = [item for item in agenda.on(day) if item.kind is Kind.TASK or item.run]
        # With no date, a task of this week or this day would otherwise never come back.
        where = "+status = 'open' AND day IS NULL AND start IS NULL AND path IN (?, ?)"
        notes = self._index.vault.daily_note(day), WEEKLY_GOALS
        undated = [*map(self._item, views.tasks(self._index, where, *notes, refresh=False))]
        count = len(left) + agenda.overdue_count + len(undated)
        buttons = action_rows([*left, *agenda.overdue][:MAX_BUTTON_ROWS], self._wording, i18n)
        coming = agenda.on(day + timedelta(1))
        parts = [
            self._list(
                i18n.gettext("Done ({count})", count=len(done)),
                [f"✓ {escaped(text)}" for text in done[:MAX_LINES]],
                len(done),
            ),
            self._list(
                i18n.gettext("Still open ({count})", count=count),
                [*map(line, [*left, *agenda.overdue, *undated][:MAX_LINES])],
                count,
            ),
            self._list(
                self._wording.long_day(agenda.last),
                [*map(line, coming[:FIRST_THINGS])],
                len(coming),
            ),
            *(f"⚠️ {warning}" for warning in agenda.stale + agenda.gaps),
        ]
        return Drawing("\n\n".join(filter(None, parts)), buttons)

    def _item(self, placed: views.PlacedTask) -> Item:
        return Item(Kind.TASK, as_read(placed.task.title), self._day, task=placed.task)

    def _list(self, title: str, lines: list[str], count: int) -> str:
        lines = first_lines(self._i18n, lines, MAX_LINES, total=count)
        return "\n".join([f"**{title}**", *lines]) if lines else ""


def from_inbox(i18n: Translator, paths: Sequence[str]) -> str:
    names = first_names([escaped(name_of(path)) for path in paths], MAX_LINES)
    return names and i18n.gettext("📥 Filed from the Inbox: {notes}", notes=names)


def health(i18n: Translator, trend: Mapping[str, float]) -> str:
    """Word today's score, and the one before it if that differs."""
    scores = dict.fromkeys(f"{score:.0f}" for score in list(trend.values())[-2:])
    return i18n.gettext("health {scores} of 100", scores=" → ".join(scores))


def not_tidied(i18n: Translator, failed: Sequence[Problem]) -> str:
    lines = [
        f"{code(path)}: {escaped(i18n.translate(reason))}" for path, reason in failed[:MAX_LINES]
    ]
    heading = i18n.gettext("**Notes that could not be tidied:** {count}", count=len(failed))
    return "\n".join([heading, *lines])
