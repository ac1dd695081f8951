"""Names days in the owner's language, for reminders, receipts and the agenda alike."""

from datetime import date

from brain.locales import Translator
from brain.vault.obsidian.calendars import CALENDARS, Calendar


def calendar_of(i18n: Translator) -> Calendar:
    if (language := i18n.language) != "uz":
        return CALENDARS[language]
    # Obsidian gives the weekdays a capital, which they lack within a sentence.
    names = CALENDARS["uz-latn"]
    return names._replace(weekdays=names.weekdays.lower())


def weekday(i18n: Translator, number: int) -> str:
    """Return a weekday's name. Monday is 0."""
    return calendar_of(i18n).weekdays.split()[number]


def near(i18n: Translator, day: date, today: date) -> str:
    """Return "today" or "tomorrow", and nothing for any other day."""
    return {0: i18n.gettext("today"), 1: i18n.gettext("tomorrow")}.get((day - today).days, "")
