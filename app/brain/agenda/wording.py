"""Words one item of the agenda as a line, short enough for a phone."""

from datetime import date

from brain.agenda.items import Item, Kind
from brain.locales import Translator
from brain.locales.lists import first_names
from brain.schedule.day_names import calendar_of, near, weekday
from brain.text import clipped, escaped
from brain.text.wikilinks import as_read
from brain.vault.names import name_of, starts_with_year
from brain.vault.tasks import Priority

TEXT_MAX_CHARS, FACT_MAX_CHARS, MAX_PEOPLE = 100, 40, 3
ICONS = {Kind.BIRTHDAY: "🎂", Kind.EVENT: "🗓", Kind.REMINDER: "⏰", Kind.TASK: "☐"}
_URGENT = {Priority.HIGHEST: "🔺", Priority.HIGH: "⏫"}


def hours(item: Item) -> str:
    if item.time is None and item.end is None:
        return ""
    start = "…" if item.time is None else f"{item.time:%H:%M}"
    return start if item.end is None else f"{start}–{item.end:%H:%M}"


def urgency(item: Item) -> str:
    return _URGENT.get(item.task.priority, "") if item.task and item.task.priority else ""


class Wording:
    def __init__(self, i18n: Translator, today: date) -> None:
        self._i18n, self.today, self._names = i18n, today, calendar_of(i18n)

    def long_day(self, day: date) -> str:
        """Return a day as a heading: "Today, Saturday 2 January"."""
        words = [near(self._i18n, day, self.today), self.weekday_and_date(day)]
        text = ", ".join(filter(None, words))
        return text[0].upper() + text[1:] + self._year(day)

    def weekday_and_date(self, day: date) -> str:
        i18n, names = self._i18n, self._names
        month = (names.months_after_day or names.months).split()[day.month - 1]
        name = weekday(i18n, day.weekday())
        return i18n.gettext("{weekday} {day} {month}", weekday=name, day=day.day, month=month)

    @property
    def weekdays(self) -> list[str]:
        """Their short names, from Monday on."""
        return self._names.short_weekdays.split()

    def short_day(self, day: date) -> str:
        names = self._names
        month = (names.short_months_after_day or names.short_months).split()[day.month - 1]
        return f"{day.day} {month}{self._year(day)}"

    def short_month(self, day: date) -> str:
        return self._names.short_months.split()[day.month - 1]

    def line(self, item: Item) -> str:
        """Return an item as Markdown. Its words stay text."""
        return escaped(self.plain_line(item))

    def plain_line(self, item: Item, max_chars: int = TEXT_MAX_CHARS) -> str:
        head = [ICONS[item.kind], hours(item), self.title(item, max_chars), urgency(item)]
        facts = (clipped(fact, FACT_MAX_CHARS * 2) for fact in self.facts(item) if fact)
        return " · ".join([" ".join(filter(None, head)), *facts])

    def title(self, item: Item, max_chars: int = TEXT_MAX_CHARS) -> str:
        text = item.task.title if item.task and item.kind is Kind.TASK else item.text
        words = as_read(text) if item.note else text
        return clipped(words, max_chars) or self._i18n.gettext("(no title)")

    def facts(self, item: Item) -> list[str]:
        i18n, task = self._i18n, item.task
        if item.kind is Kind.BIRTHDAY:
            return [i18n.gettext("turns {age}", age=item.age)] if item.age else []
        facts = [clipped(item.place, FACT_MAX_CHARS), self._people(item)]
        if item.last_day:
            facts.insert(0, i18n.gettext("until {day}", day=self.short_day(item.last_day)))
        if item.unknown_zone:
            zone = clipped(item.unknown_zone, FACT_MAX_CHARS)
            facts.append(i18n.gettext("⚠️ unknown time zone {zone}", zone=zone))
        if item.day < self.today and item.overdue:
            facts.append(self.short_day(item.day))
        elif item.kind is Kind.TASK and task and task.due and task.due != item.day:
            facts.append(i18n.gettext("due {day}", day=self.short_day(task.due)))
        if item.run:
            facts.append(i18n.gettext("not answered"))
        # The name of a daily note would only read as one more date.
        if item.kind is Kind.TASK and item.note and not starts_with_year(item.note):
            facts.append(clipped(name_of(item.note), FACT_MAX_CHARS))
        return facts

    def _people(self, item: Item) -> str:
        names = [clipped(str(person), FACT_MAX_CHARS) for person in item.attendees]
        return first_names(names, MAX_PEOPLE)

    def _year(self, day: date) -> str:
        return "" if abs((day - self.today).days) < 180 else f" {day.year}"
