"""Words the morning brief: the day's agenda, the people of its meetings and the doctor's line."""

from collections.abc import Iterator

from brain.agenda.drawing import FIRST_OVERDUE, PAGE_ITEMS, Drawing, draw
from brain.agenda.gather import Agendas
from brain.agenda.items import Agenda, Item, Kind
from brain.agenda.wording import Wording
from brain.locales import Translator
from brain.locales.lists import first_lines
from brain.memory.index import views
from brain.memory.index.database import Index
from brain.owners import serves_admin
from brain.routines.reports import people
from brain.routines.reports.lines import short
from brain.routines.reports.timetable import CHECKUP, DAY
from brain.text import quoted
from brain.vault.reading.buttons import open_buttons
from brain.vault.tasks import Task

MAX_PEOPLE, PEOPLE_A_MEETING, TASKS_A_PERSON = 6, 3, 2
# The longest day, and the time that the doctor may take.
FRESH_SECONDS = DAY + 2 * 3600


class Brief:
    def __init__(self, index: Index, agendas: Agendas, i18n: Translator) -> None:
        self._index, self._agendas, self._i18n = index, agendas, i18n
        self._today = index.clock.today()
        self._wording = Wording(i18n, self._today)

    def draw(self) -> Drawing:
        i18n, agenda = self._i18n, self._agendas.gather(max_overdue=FIRST_OVERDUE)
        if agenda.is_empty and not (agenda.stale or agenda.gaps):
            text = i18n.gettext("☀️ Good morning. Nothing is planned for today.")
            return Drawing("\n".join([text, *self._doctors_line()]), [])
        met = self._met(agenda)
        text, buttons = draw(agenda, i18n)
        for meeting, found in met.items():
            about = "\n".join(line for card in found for line in self._about(card))
            text = _with_beneath(text, self._wording.line(meeting), about)
        cards = [card.path for cards in met.values() for card in cards]
        cards += (item.note for item in agenda.items if item.kind is Kind.BIRTHDAY and item.note)
        text = "\n\n".join([f"☀️ {text}", *self._doctors_line()])
        return Drawing(text, open_buttons(cards[: 2 * MAX_PEOPLE]) + buttons)

    def _met(self, agenda: Agenda) -> dict[Item, list[views.Note]]:
        """Return the people of each meeting. Each is shown at their first."""
        meetings = [item for item in agenda.items[:PAGE_ITEMS] if item.kind is Kind.EVENT]
        if not meetings:
            return {}
        known, shown, met = people.People(self._index), list[views.Note](), {}
        for meeting in dict.fromkeys(meetings):
            new = [card for card in known.at(meeting) if card not in shown]
            met[meeting] = new[: min(PEOPLE_A_MEETING, MAX_PEOPLE - len(shown))]
            shown += met[meeting]
        return met

    def _about(self, card: views.Note) -> Iterator[str]:
        i18n, index, short_day = self._i18n, self._index, self._wording.short_day
        yield " · ".join(filter(None, [f"👤 **{short(card.name)}**", short(card.description)]))
        if found := people.contacts(index, [card.path], self._today).get(card.path):
            last = i18n.gettext("Last contact: {day}", day=short_day(found[-1].day))
            yield " · ".join(filter(None, [last, short(people.gist(found[-1]))]))
        tasks = [self._task(placed.task) for placed in people.open_with(index, card.path)]
        yield from first_lines(i18n, tasks, TASKS_A_PERSON)

    def _task(self, task: Task) -> str:
        line = f"☐ {short(task.title)}"
        if task.due:
            line += " · " + self._i18n.gettext("due {day}", day=self._wording.short_day(task.due))
        return line

    def _doctors_line(self) -> list[str]:
        """Return the doctor's green report, if it is fresh. A red one has come by itself."""
        clock = self._index.clock
        checkup = CHECKUP.get(self._index.store) if serves_admin() else None
        if not (checkup and checkup.is_healthy and 0 <= clock.now() - checkup.at < FRESH_SECONDS):
            return []
        if (at := clock.local(checkup.at)).date() == self._today:
            text = self._i18n.gettext("🟢 All is well.")
        else:
            time = f"{at:%H:%M}"
            text = self._i18n.gettext("🟢 All was well yesterday at {time}.", time=time)
        return [" ".join([text, *checkup.remarks])]


def _with_beneath(text: str, line: str, about: str) -> str:
    """Set `about` off as a quotation beneath a line. A blank line has to end it."""
    above, found, below = f"{text}\n".partition(f"\n{line}\n")
    return (
        f"{above}{found}{quoted(about)}\n\n{below.lstrip()}".rstrip() if about and found else text
    )
