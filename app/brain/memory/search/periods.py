"""Finds the days that a query names, in English, Russian, Turkish or Uzbek."""

import calendar
import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

MONTHS = (
    "january|jan|январ[ьяе]|ocak|yanvar",
    "february|feb|феврал[ьяе]|[şs]ubat|fevral",
    "march|mar|март[ае]?|mart",
    "april|apr|апрел[ьяе]|nisan|aprel",
    "may|ма[йяе]|may[ıi]s",
    "june|jun|июн[ьяе]|haziran|iyun",
    "july|jul|июл[ьяе]|temmuz|iyul",
    "august|aug|август[ае]?|a[ğg]ustos|avgust",
    "september|sept?|сентябр[ьяе]|eyl[üu]l|sent[y]?abr",
    "october|oct|октябр[ьяе]|ekim|okt[y]?abr",
    "november|nov|ноябр[ьяе]|kas[ıi]m|noyabr",
    "december|dec|декабр[ьяе]|aral[ıi]k|dekabr",
)
_UNITS = {
    "day": "days?|дн[яей]+|день|g[üu]n|kun",
    "week": r"weeks?|недел\w+|hafta\w*",
    "month": r"months?|месяц\w*|ay|ayki|oy|oyda",
    "year": r"years?|год[ау]?|лет|y[ıi]l|yilda|sene",
}
_UNIT = f"(?P<unit>{'|'.join(_UNITS.values())})"
_LAST = r"last|previous|прошл\w+|ge[çc]en|o['ʻ’‘]?tgan"
_THIS = r"this|эт(?:ой|ом|от|у)|bu|shu"
_DAYS = {0: "today|сегодня|bug[üu]n", 1: "yesterday|вчера|dün|kecha", 2: "позавчера"}
_RELATIVE = (
    rf"(?:last|past|последни\w+|son|oxirgi) (?P<span>\d{{1,3}}) {_UNIT}"
    rf"|past (?P<one>week|month|year)",
    rf"(?P<ago>\d{{1,3}}) {_UNIT} (?:ago|назад|[öo]nce|oldin)",
    rf"(?:(?P<last>{_LAST})|{_THIS}) {_UNIT}",
    rf"(?P<day>{'|'.join(_DAYS.values())})",
)
_ISO = r"(?P<year>\d{4})-(?P<month>\d\d)(?:-(?P<day>\d\d))?"
_SPELT = (
    r"(?P<within>(?:in|в) )?(?:(?P<day>\d\d?)(?:st|nd|rd|th)?[ -](?:of )?)?"
    rf"(?P<month>{'|'.join(MONTHS)})(?P<case>'?[dt][ae])?"
    r"(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? ?(?P<year>\d{4}))?"
)
# Every period has one of these. It spares most queries the patterns above, which compile slowly.
_CLUE = re.compile(rf"\d|[dt][ae]\b|\b(?:in|в|past|{_LAST}|{_THIS}|{'|'.join(_DAYS.values())})\b")


class Period(NamedTuple):
    first: date
    last: date
    rest: str = ""  # The text without the words that named the period.
    relative: bool = False  # It was counted from today, as "last week" is.


def period_in(text: str, today: date) -> Period | None:
    """Return the first period that the text names, such as "last week" or "8 May", if any."""
    text = " ".join(text.lower().split())
    for pattern in (_ISO, _SPELT, *_RELATIVE) if _CLUE.search(text) else ():
        for match in re.finditer(rf"\b(?:{pattern})\b", text):
            with suppress(ValueError, OverflowError):
                relative = pattern in _RELATIVE
                if days := (_relative if relative else _absolute)(match.groupdict(), today):
                    return Period(*days, text[: match.start()] + text[match.end() :], relative)
    return None


def _absolute(parts: dict[str, str], today: date) -> tuple[date, date] | None:
    day, name = parts["day"] or parts.get("after"), parts["month"]
    if not (day or parts["year"] or parts.get("within") or parts.get("case")):
        return None  # "May" and "March" are ordinary words too.
    months = (number for number, names in enumerate(MONTHS, 1) if re.fullmatch(names, name))
    month = int(name) if name.isdigit() else next(months)
    # With no year, a month that is still to come means last year's.
    year = int(parts["year"] or (today.year - 1 if month > today.month else today.year))
    start = date(year, month, int(day or 1))
    return _whole("day" if day else "month", start)


def _relative(parts: dict[str, str], today: date) -> tuple[date, date]:
    if word := parts.get("day"):
        back = next(days for days, names in _DAYS.items() if re.fullmatch(names, word))
        return _whole("day", _back("day", today, back))
    word = parts["unit"] or parts["one"]
    unit = next(unit for unit, names in _UNITS.items() if re.fullmatch(names, word))
    if "span" in parts:
        return _back(unit, today, int(parts["span"] or 1)), today
    back = int(parts.get("ago") or (1 if parts.get("last") else 0))
    return _whole(unit, _back(unit, today, back))


def _back(unit: str, day: date, count: int) -> date:
    if unit in ("day", "week"):
        return day - timedelta(count * (7 if unit == "week" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 - count * (12 if unit == "year" else 1), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _whole(unit: str, day: date) -> tuple[date, date]:
    """Return the first and last day of the day, week, month or year that holds `day`."""
    if unit == "week":
        monday = day - timedelta(day.weekday())
        return monday, monday + timedelta(6)
    if unit == "month":
        return day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
    return (date(day.year, 1, 1), date(day.year, 12, 31)) if unit == "year" else (day, day)
