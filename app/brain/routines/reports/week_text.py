"""Words a week's facts: in short for the chat, and whole for the note."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from brain.agenda.wording import Wording
from brain.locales import Translator
from brain.locales.lists import first_lines
from brain.memory.index.views import PlacedTask
from brain.routines.reports.lines import short
from brain.routines.reports.week import Goal, Idle, Week
from brain.text import clipped, escaped
from brain.text.wikilinks import as_read
from brain.vault.names import name_of, starts_with_year

CHAT_LINES, ABOUT_MAX_CHARS, BAR = 5, 160, 10
# Makes Markdown for a path and its label.
Link = Callable[[str, str], str]


class Section(NamedTuple):
    title: str
    lines: list[str]
    mark: str = ""  # Starts each line in the chat.


class WeekText:
    def __init__(self, week: Week, i18n: Translator, wording: Wording) -> None:
        self._week, self._i18n, self._day = week, i18n, wording.short_day

    @property
    def title(self) -> str:
        first, last = (self._day(self._week.days[n].day) for n in (0, -1))
        return self._i18n.gettext("Your week, {first} – {last}", first=first, last=last)

    @property
    def totals(self) -> str:
        i18n, days = self._i18n, self._week.days
        if self._week.is_empty:
            return i18n.gettext("Nothing was recorded this week.")
        counts = []
        if entries := sum(day.entries for day in days):
            counts.append(i18n.ngettext("{count} entry", "{count} entries", entries))
        done, before = len(self._week.done), self._week.done_before
        if done or before:
            counts.append(i18n.ngettext("{count} task done", "{count} tasks done", done))
        if before:
            counts[-1] += " " + i18n.gettext("({count} the week before)", count=before)
        if events := sum(day.events for day in days):
            counts.append(i18n.ngettext("{count} event", "{count} events", events))
        return " · ".join(counts)

    def for_chat(self, max_lines: int = CHAT_LINES) -> list[str]:
        paragraphs = []
        for title, lines, mark in self._sections(lambda _, label: short(label), short):
            marked = [f"{mark} {line}".strip() for line in lines]
            shown = first_lines(self._i18n, marked, max_lines)
            paragraphs.append("\n".join([f"**{title}**", *shown]))
        return paragraphs

    def for_note(self, link: Link) -> list[str]:
        """Return the note's sections. No line is a checkbox or has a field, lest a task be two."""

        def linked(path: str, label: str) -> str:
            return link(path, re.sub(r"[\[\]|]", "", label))

        return [
            "\n".join([f"## {title}", *(f"- {line}" for line in lines)])
            for title, lines, _ in self._sections(linked, _whole)
        ]

    def _sections(self, link: Link, words: Callable[[str], str]) -> Iterator[Section]:
        week, i18n = self._week, self._i18n

        def named(path: str) -> str:
            return link(path, name_of(path))

        def task(placed: PlacedTask, *facts: str) -> str:
            is_dated = starts_with_year(placed.path)
            place = [] if is_dated or placed.path in goals else [named(placed.path)]
            return " · ".join([words(placed.task.title), *facts, *place])

        def idle(each: Idle) -> str:
            since = i18n.gettext("nothing since {day}", day=self._day(each.since))
            return f"{named(each.path)} · {since}"

        goals = {goal.path for goal in week.goals}
        slipped = [task(each, self._day(day)) for each in week.slipped if (day := each.task.day)]
        bars = [f"{_bar(goal)} {link(goal.path, goal.title)}" for goal in week.goals]
        sections = [
            Section(
                i18n.gettext("Done ({count})", count=len(week.done)), [*map(task, week.done)], "✓"
            ),
            Section(i18n.gettext("Slipped ({count})", count=len(slipped)), slipped, "☐"),
            Section(i18n.gettext("Goals"), bars),
            Section(i18n.gettext("Stalled projects"), [*map(idle, week.stalled)], "💤"),
            Section(i18n.gettext("Gone quiet"), [*map(idle, week.quiet)], "👤"),
        ]
        yield from (section for section in sections if section.lines)
        if old := week.old_note:
            about = _whole(clipped(as_read(old.about), ABOUT_MAX_CHARS))
            line = " · ".join(filter(None, [named(old.path), about]))
            if old.linked_with:
                why = i18n.gettext(
                    "linked with {note}, which came up this week", note=named(old.linked_with)
                )
                line += f" · {why}"
            yield Section(i18n.gettext("Worth another look"), [line], "💡")


def _bar(goal: Goal) -> str:
    return ("▰" * (BAR * goal.done // goal.total)).ljust(BAR, "▱") + f" {goal.done}/{goal.total}"


def _whole(text: str) -> str:
    return escaped(as_read(text)).replace("::", ":\\:")
