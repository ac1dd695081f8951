"""Writes and reads dates in the notation of Moment.js, as Obsidian's settings and templates do."""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import cache

from brain.vault.obsidian.calendars import CALENDARS, ENGLISH, Calendar

# A month or weekday in any language, even one that we do not know: `Sep.`, `9月`, `terça-feira`.
_WORD = r"\d{0,2}[^\W\d]+(?:-feira|\.)?"
_ORDINAL = r"\d{1,3}(?:[.-]|-?[^\W\d]{1,2})?"
_MONTHS = {
    name.rstrip("."): number
    for each in CALENDARS.values()
    for names in (
        *(each.months, each.months_after_day),
        *(each.short_months, each.short_months_after_day),
    )
    for number, name in enumerate(names.split(), 1)
}


def _weekday(at: datetime, calendar: Calendar) -> int:
    return (at.weekday() - calendar.first_weekday) % 7


def _anchor(at: datetime, calendar: Calendar) -> datetime:
    """Return the day of this week that decides which year the week belongs to."""
    return at + timedelta(7 - calendar.in_first_week - _weekday(at, calendar))


def _week(at: datetime, calendar: Calendar) -> int:
    return (_anchor(at, calendar).timetuple().tm_yday + 6) // 7


# Each token's value, and the pattern that reads it back.
_LOCAL: dict[str, tuple[Callable[[datetime, Calendar], object], str]] = {
    "MMMM": (lambda at, calendar: calendar.months.split()[at.month - 1], _WORD),
    "MMM": (lambda at, calendar: calendar.short_months.split()[at.month - 1], _WORD),
    "Do": (lambda at, calendar: calendar.ordinal(at.day), _ORDINAL),
    "dddd": (lambda at, calendar: calendar.weekdays.split()[at.weekday()], _WORD),
    "ddd": (lambda at, calendar: calendar.short_weekdays.split()[at.weekday()], _WORD),
    "dd": (lambda at, calendar: calendar.shortest_weekdays.split()[at.weekday()], _WORD),
    "e": (_weekday, r"\d"),
    "gggg": (lambda at, calendar: _anchor(at, calendar).year, r"\d{4}"),
    "ww": (lambda at, calendar: f"{_week(at, calendar):02}", r"\d\d"),
    "w": (_week, r"\d\d?"),
    "wo": (lambda at, calendar: calendar.ordinal(_week(at, calendar)), _ORDINAL),
    "Wo": (lambda at, calendar: calendar.ordinal(at.isocalendar().week), _ORDINAL),
    "Mo": (lambda at, calendar: calendar.ordinal(at.month), _ORDINAL),
    "Qo": (lambda at, calendar: calendar.ordinal((at.month + 2) // 3), _ORDINAL),
    "DDDo": (lambda at, calendar: calendar.ordinal(at.timetuple().tm_yday), _ORDINAL),
    "gg": (lambda at, calendar: f"{_anchor(at, calendar):%y}", r"\d\d"),
}
_TOKENS: dict[str, tuple[Callable[[datetime], object], str]] = {
    "YYYY": (lambda at: f"{at.year:04}", r"\d{4}"),
    "YY": (lambda at: f"{at:%y}", r"\d\d"),
    "Q": (lambda at: (at.month + 2) // 3, r"\d"),
    "MM": (lambda at: f"{at:%m}", r"\d\d"),
    "M": (lambda at: at.month, r"\d\d?"),
    "DDDD": (lambda at: f"{at:%j}", r"\d{3}"),
    "DDD": (lambda at: at.timetuple().tm_yday, r"\d{1,3}"),
    "DD": (lambda at: f"{at:%d}", r"\d\d"),
    "D": (lambda at: at.day, r"\d\d?"),
    "d": (lambda at: f"{at:%w}", r"\d"),
    "E": (lambda at: at.isoweekday(), r"\d"),
    "GGGG": (lambda at: at.isocalendar().year, r"\d{4}"),
    "WW": (lambda at: f"{at.isocalendar().week:02}", r"\d\d"),
    "W": (lambda at: at.isocalendar().week, r"\d\d?"),
    "HH": (lambda at: f"{at:%H}", r"\d\d"),
    "H": (lambda at: at.hour, r"\d\d?"),
    "hh": (lambda at: f"{at:%I}", r"\d\d"),
    "h": (lambda at: at.hour % 12 or 12, r"\d\d?"),
    "mm": (lambda at: f"{at:%M}", r"\d\d"),
    "m": (lambda at: at.minute, r"\d\d?"),
    "s": (lambda at: at.second, r"\d\d?"),
    "kk": (lambda at: f"{at.hour or 24:02}", r"\d\d"),
    "k": (lambda at: at.hour or 24, r"\d\d?"),
    "GG": (lambda at: f"{at.isocalendar().year % 100:02}", r"\d\d"),
    "SSS": (lambda at: f"{at.microsecond // 1000:03}", r"\d{3}"),
    "ZZ": (lambda at: f"{at:%z}", r"[+-]\d{4}"),
    "Z": (lambda at: re.sub(r"(\d\d)$", r":\1", f"{at:%z}"), r"[+-]\d\d:\d\d"),
    "X": (lambda at: int(at.timestamp()), r"\d+"),
    "x": (lambda at: int(at.timestamp() * 1000), r"\d+"),
    "ss": (lambda at: f"{at:%S}", r"\d\d"),
    "A": (lambda at: "AM" if at.hour < 12 else "PM", _WORD),
    "a": (lambda at: "am" if at.hour < 12 else "pm", _WORD),
}
_SHORTHANDS = {"LL": "MMMM D, YYYY", "ll": "MMM D, YYYY", "LT": "h:mm A", "L": "MM/DD/YYYY"}
_SHORTHANDS |= {"LLL": "LL LT", "LLLL": "dddd, LL LT", "lll": "ll LT", "llll": "ddd, ll LT"}
_SHORTHANDS |= {"Y": "YYYY", "yyyy": "YYYY", "LTS": "h:mm:ss A", "l": "M/D/YYYY"}
_UNITS = {"y": "year", "q": "quarter", "w": "week", "d": "day", "h": "hour", "m": "minute"}
_UNITS |= {"s": "second"}
_MONTHS_IN = {"year": 12, "quarter": 3, "month": 1}
_NAMES = sorted([*_TOKENS, *_LOCAL, *_SHORTHANDS], key=len, reverse=True)
_PIECE = re.compile(rf"\[([^\[\]]*)\]|\\(.)|({'|'.join(_NAMES)})|(.)")


def write(notation: str, at: datetime, calendar: Calendar = ENGLISH) -> str:
    if calendar.months_after_day and re.search(r"D[oD]?(\[[^][]*\]|\s)+MMM", notation):
        calendar = calendar._replace(
            months=calendar.months_after_day, short_months=calendar.short_months_after_day
        )
    if calendar == CALENDARS["es"] and "-MMM-" in notation:
        calendar = calendar._replace(short_months=calendar.short_months.replace(".", ""))

    def value(token: str) -> object:
        return _LOCAL[token][0](at, calendar) if token in _LOCAL else _TOKENS[token][0](at)

    return "".join(str(value(token)) if token else text for token, text in _split(notation))


def add(at: datetime, count: int, unit: str) -> datetime:
    """Add so many of a unit, such as `M` or `months`. The 31st becomes a shorter month's last."""
    if (unit := _unit(unit)) not in _MONTHS_IN:
        return at + timedelta(**{f"{unit.removeprefix('iso')}s": count})
    year, month = divmod(at.year * 12 + at.month - 1 + count * _MONTHS_IN[unit], 12)
    return at.replace(year, month + 1, min(at.day, monthrange(year, month + 1)[1]))


def start_of(at: datetime, unit: str, calendar: Calendar) -> datetime:
    """Return the start of a day, or of a longer unit. Raises `KeyError` for any other."""
    at = at.replace(hour=0, minute=0, second=0, microsecond=0)
    if (unit := _unit(unit)) in _MONTHS_IN:
        return at.replace(month=at.month - (at.month - 1) % _MONTHS_IN[unit], day=1)
    return at - timedelta({"day": 0, "week": _weekday(at, calendar), "isoweek": at.weekday()}[unit])


def _unit(name: str) -> str:
    return "month" if name == "M" else _UNITS.get(name.lower()) or name.lower().removesuffix("s")


def is_local(notation: str) -> bool:
    """Whether dates in this notation depend on the language."""
    return any(token in _LOCAL for token, _ in _split(notation))


def fits(notation: str, text: str) -> bool:
    """Whether `text` has the shape of this notation, in whatever language."""
    return bool(_reader(notation)[0].fullmatch(text))


def read(notation: str, text: str) -> date | None:
    """Return the day that `text` names in this notation, if it names one."""
    pattern, tokens = _reader(notation)
    if not (match := pattern.fullmatch(text)):
        return None
    given = dict(zip(tokens, match.groups(), strict=True))

    def number(*names: str) -> int:
        return next((int(re.sub(r"\D", "", given[name])) for name in names if name in given), 0)

    try:
        year = number("YYYY") or (number("YY") + 2000 if "YY" in given else 0)
        if day_of_year := number("DDDD", "DDD"):
            return date(year, 1, 1) + timedelta(day_of_year - 1)
        month = number("MM", "M") or _MONTHS[given.get("MMMM", given.get("MMM", "")).rstrip(".")]
        return date(year, month, number("DD", "D", "Do"))
    except (KeyError, ValueError, OverflowError):
        return None


@cache
def _split(notation: str) -> list[tuple[str, str]]:
    """Split a notation into pairs of a token and a literal, one of which is empty."""
    pieces = []
    for bracketed, escaped, token, other in _PIECE.findall(notation):
        if token in _SHORTHANDS:
            pieces += _split(_SHORTHANDS[token])
        else:
            pieces.append((token, bracketed + escaped + other))
    return pieces


@cache
def _reader(notation: str) -> tuple[re.Pattern[str], list[str]]:
    pieces = _split(notation)
    shapes = {token: shape for token, (_, shape) in (*_TOKENS.items(), *_LOCAL.items())}
    pattern = "".join(f"({shapes[token]})" if token else re.escape(t) for token, t in pieces)
    return re.compile(pattern), [token for token, _ in pieces if token]
