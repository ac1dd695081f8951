"""Draws an agenda as a message with buttons.

A page has room of its own for the days' items and for the overdue, so that neither crowds out the
other. A button leads to the rest of each.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from brain.agenda.items import Agenda, Item
from brain.agenda.wording import Wording
from brain.locales import Translator
from brain.store.outbox import Button

PAGE_ITEMS, FIRST_OVERDUE, PAGE_OVERDUE = 20, 5, 15
WEEK = 7
TOMORROW, OVERDUE = "tomorrow", "overdue"


class Page(NamedTuple):
    """What `/today` shows, in the words that follow the command: `7 from 20`."""

    what: str = "1"  # A number of days, `TOMORROW` or `OVERDUE`.
    skip: int = 0

    def __str__(self) -> str:
        return f"{self.what} from {self.skip}" if self.skip else self.what

    @property
    def max_overdue(self) -> int:
        """How many overdue items its agenda must hold."""
        return self.skip + PAGE_OVERDUE if self.what == OVERDUE else FIRST_OVERDUE


class Drawing(NamedTuple):
    text: str  # Markdown.
    buttons: list[list[Button]]


def draw(agenda: Agenda, i18n: Translator, page: Page | None = None) -> Drawing:
    """Draw one page, by default the first of the agenda's days."""
    page = page or Page(str((agenda.last - agenda.first).days + 1))
    wording = Wording(i18n, agenda.today)
    if page.what == OVERDUE:
        items, overdue = [], agenda.overdue[page.skip : page.skip + PAGE_OVERDUE]
        more = agenda.overdue_count - page.skip - PAGE_OVERDUE
    else:
        items = agenda.items[page.skip : page.skip + PAGE_ITEMS]
        overdue = [] if page.skip else agenda.overdue[:FIRST_OVERDUE]
        more = len(agenda.items) - page.skip - PAGE_ITEMS
    parts = [] if page.what == OVERDUE else list(_days(agenda, items, wording, i18n))
    rest = i18n.gettext("… and {count} more", count=more) if more > 0 else ""
    if rest and page.what != OVERDUE:
        parts[-1] += f"\n{rest}"
    if overdue or page.what == OVERDUE:
        title = i18n.gettext("Overdue ({count})", count=agenda.overdue_count)
        parts.append("\n".join([f"**{title}**", *map(wording.line, overdue)]))
    parts += (f"⚠️ {warning}" for warning in agenda.stale + agenda.gaps)
    return Drawing("\n\n".join(parts), _ways_on(agenda, page, more, i18n))


def _days(agenda: Agenda, items: list[Item], wording: Wording, i18n: Translator) -> Iterator[str]:
    for day, of_day in groupby(items, lambda item: item.day):
        yield "\n".join([f"**{wording.long_day(day)}**", *map(wording.line, of_day)])
    if not items:
        days = dict.fromkeys(map(wording.long_day, (agenda.first, agenda.last)))
        yield f"**{' – '.join(days)}**\n" + i18n.gettext("Nothing is planned.")


def _ways_on(agenda: Agenda, page: Page, more: int, i18n: Translator) -> list[list[Button]]:
    """Return the buttons that lead to the rest of this list, and to the other lists."""

    def button(label: str, to: Page) -> Button:
        return Button(label, f"today {to}")

    size, within = PAGE_OVERDUE if page.what == OVERDUE else PAGE_ITEMS, []
    if page.skip:
        within.append(button("‹", page._replace(skip=max(page.skip - size, 0))))
    if more > 0:
        label = i18n.gettext("{count} more ›", count=more)
        within.append(button(label, page._replace(skip=page.skip + size)))
    if page.what != OVERDUE and agenda.overdue_count > (0 if page.skip else FIRST_OVERDUE):
        label = i18n.gettext("All overdue ({count})", count=agenda.overdue_count)
        within.append(button(label, Page(OVERDUE)))
    lists = {
        "1": i18n.gettext("Today"),
        TOMORROW: i18n.gettext("Tomorrow"),
        str(WEEK): i18n.ngettext("{count} day", "{count} days", WEEK),
    }
    others = [button(label, Page(what)) for what, label in lists.items() if what != page.what]
    return [row for row in (within, others) if row]
