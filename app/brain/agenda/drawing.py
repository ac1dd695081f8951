"""Draws an agenda as a message with buttons.

A day's page has room of its own for its tasks, for its other items and for the overdue, so that
none crowds out another. A button leads to the rest of each.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress, count, groupby
from typing import NamedTuple

from brain.agenda.items import Agenda, Item, Kind
from brain.agenda.wording import Wording
from brain.locales import Translator
from brain.store.outbox import Button

PAGE_ITEMS, DAY_ITEMS, FIRST_OVERDUE, PAGE_OVERDUE = 20, 12, 5, 10
LABEL_MAX_CHARS = 30
WEEK = 7
TOMORROW, OVERDUE = "tomorrow", "overdue"


class Page(NamedTuple):
    """What `/today` shows, in the words that follow the command: `7 from 20`."""

    what: str = "1"  # A number of days, a date, `TOMORROW` or `OVERDUE`.
    skip: int = 0

    def __str__(self) -> str:
        return f"{self.what} from {self.skip}" if self.skip else self.what

    @property
    def max_overdue(self) -> int:
        """How many overdue items its agenda must hold."""
        return self.skip + PAGE_OVERDUE if self.what == OVERDUE else FIRST_OVERDUE

    @property
    def size(self) -> int:
        if self.what == OVERDUE:
            return PAGE_OVERDUE
        return PAGE_ITEMS if self.has_many_days else DAY_ITEMS

    @property
    def has_many_days(self) -> bool:
        return self.what.isdecimal() and int(self.what) > 1


class Drawing(NamedTuple):
    text: str  # Markdown.
    buttons: list[list[Button]]


def draw(agenda: Agenda, i18n: Translator, page: Page | None = None) -> Drawing:
    """Draw a page of `/today`, whose buttons draw it again in its place.

    With no `page`, draw the first one for another message to hold. Its buttons leave that message
    as it is, and answer with a new one.
    """
    wording, verb = Wording(i18n, agenda.today), "today" if page else "agenda"
    shown = page or Page(str((agenda.last - agenda.first).days + 1))
    is_overdue = shown.what == OVERDUE
    # The number of each item among those that it shares its room with.
    counters = defaultdict[bool, Iterator[int]](count)
    places = [next(counters[i.kind is Kind.TASK or shown.has_many_days]) for i in agenda.items]
    last = agenda.overdue_count - 1 if is_overdue else max(places, default=0)
    if shown.skip > last:  # The last page has been ticked empty.
        shown = shown._replace(skip=max(last, 0) // shown.size * shown.size)
    end = shown.skip + shown.size
    if is_overdue:
        items, overdue, parts = [], agenda.overdue[shown.skip : end], []
        more = agenda.overdue_count - end
    else:
        items = list(compress(agenda.items, (shown.skip <= place < end for place in places)))
        overdue = [] if shown.skip else agenda.overdue[:FIRST_OVERDUE]
        parts = list(_days(agenda, items, wording, i18n))
        if more := sum(place >= end for place in places):
            parts[-1] += "\n" + i18n.gettext("… and {count} more", count=more)
    if overdue or is_overdue:
        title = i18n.gettext("Overdue ({count})", count=agenda.overdue_count)
        parts.append("\n".join([f"**{title}**", *map(wording.line, overdue)]))
    parts += (f"⚠️ {warning}" for warning in agenda.stale + agenda.gaps)
    buttons = action_rows(items + overdue, wording, i18n, f"today {shown}" if page else "task")
    buttons += _navigation(agenda, shown, more, i18n, verb)
    return Drawing("\n\n".join(parts), buttons)


def action_rows(
    items: Iterable[Item], wording: Wording, i18n: Translator, verb: str = "task"
) -> list[list[Button]]:
    """Return a row to tick and put off each item that can be, or to get an appointment's `.ics`."""
    rows = []
    for item in items:
        if not item.subject:
            continue
        title = wording.title(item, LABEL_MAX_CHARS)
        tick = Button(f"✓ {title}", f"{verb} tick {item.subject}")
        if item.kind is Kind.EVENT:
            rows.append([tick, calendar_button(i18n, item.subject)])
        else:
            is_later = item.day > wording.today
            when = i18n.gettext("A day later") if is_later else i18n.gettext("To tomorrow")
            rows.append([tick, Button(f"💤 {when}", f"{verb} later {item.subject}")])
    return rows


def calendar_button(i18n: Translator, reference: str, title: str = "") -> Button:
    label = ": ".join(filter(None, [i18n.gettext("🗓 Add to calendar"), title]))
    return Button(label, f"ics {reference}")


def _days(agenda: Agenda, items: list[Item], wording: Wording, i18n: Translator) -> Iterator[str]:
    for day, of_day in groupby(items, lambda item: item.day):
        yield "\n".join([f"**{wording.long_day(day)}**", *map(wording.line, of_day)])
    if not items:
        days = dict.fromkeys(map(wording.long_day, (agenda.first, agenda.last)))
        yield f"**{' – '.join(days)}**\n" + i18n.gettext("Nothing is planned.")


def _navigation(
    agenda: Agenda, page: Page, more: int, i18n: Translator, verb: str
) -> list[list[Button]]:
    """Return the buttons that lead to the rest of this list, and to the other lists."""

    def button(label: str, to: Page) -> Button:
        return Button(label, f"{verb} {to}")

    within = []
    if page.skip:
        within.append(button("‹", page._replace(skip=max(page.skip - page.size, 0))))
    if more > 0:
        label = i18n.gettext("{count} more ›", count=more)
        within.append(button(label, page._replace(skip=page.skip + page.size)))
    if page.what != OVERDUE and agenda.overdue_count > (0 if page.skip else FIRST_OVERDUE):
        label = i18n.gettext("All overdue ({count})", count=agenda.overdue_count)
        within.append(button(label, Page(OVERDUE)))
    lists = {
        "1": i18n.gettext("Today"),
        TOMORROW: i18n.gettext("tomorrow").capitalize(),
        str(WEEK): i18n.ngettext("{count} day", "{count} days", WEEK),
    }
    others = [button(label, Page(what)) for what, label in lists.items() if what != page.what]
    return [row for row in (within, others) if row]
