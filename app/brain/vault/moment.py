"""Dates in the notation of Moment.js, which Obsidian's settings and templates use. In English."""

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import cache

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_WORD = r"[^\W\d]+"


def _ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if 10 < number % 100 < 14 else ending}"


def _saturday(at: datetime) -> datetime:
    """An English week starts on Sunday, and belongs to the year in which it ends."""
    return at + timedelta(6 - at.isoweekday() % 7)


def _week(at: datetime) -> int:
    return (_saturday(at).timetuple().tm_yday + 6) // 7


# Each token's value, and the pattern that reads it back.
_TOKENS: dict[str, tuple[Callable[[datetime], object], str]] = {
    "YYYY": (lambda at: f"{at.year:04}", r"\d{4}"),
    "YY": (lambda at: f"{at:%y}", r"\d\d"),
    "Q": (lambda at: (at.month + 2) // 3, r"\d"),
    "MMMM": (lambda at: _MONTHS[at.month - 1], _WORD),
    "MMM": (lambda at: _MONTHS[at.month - 1][:3], _WORD),
    "MM": (lambda at: f"{at:%m}", r"\d\d"),
    "M": (lambda at: at.month, r"\d\d?"),
    "DDDD": (lambda at: f"{at:%j}", r"\d{3}"),
    "DDD": (lambda at: at.timetuple().tm_yday, r"\d{1,3}"),
    "DD": (lambda at: f"{at:%d}", r"\d\d"),
    "Do": (lambda at: _ordinal(at.day), r"\d\d?[a-z]{2}"),
    "D": (lambda at: at.day, r"\d\d?"),
    "dddd": (lambda at: _WEEKDAYS[at.weekday()], _WORD),
    "ddd": (lambda at: _WEEKDAYS[at.weekday()][:3], _WORD),
    "dd": (lambda at: _WEEKDAYS[at.weekday()][:2], _WORD),
    "d": (lambda at: f"{at:%w}", r"\d"),
    "e": (lambda at: f"{at:%w}", r"\d"),
    "E": (lambda at: at.isoweekday(), r"\d"),
    "GGGG": (lambda at: at.isocalendar().year, r"\d{4}"),
    "WW": (lambda at: f"{at.isocalendar().week:02}", r"\d\d"),
    "W": (lambda at: at.isocalendar().week, r"\d\d?"),
    "gggg": (lambda at: _saturday(at).year, r"\d{4}"),
    "ww": (lambda at: f"{_week(at):02}", r"\d\d"),
    "w": (_week, r"\d\d?"),
    "HH": (lambda at: f"{at:%H}", r"\d\d"),
    "H": (lambda at: at.hour, r"\d\d?"),
    "hh": (lambda at: f"{at:%I}", r"\d\d"),
    "h": (lambda at: at.hour % 12 or 12, r"\d\d?"),
    "mm": (lambda at: f"{at:%M}", r"\d\d"),
    "ss": (lambda at: f"{at:%S}", r"\d\d"),
    "A": (lambda at: "AM" if at.hour < 12 else "PM", _WORD),
    "a": (lambda at: "am" if at.hour < 12 else "pm", _WORD),
}
_SHORTHANDS = {"LL": "MMMM D, YYYY", "ll": "MMM D, YYYY", "LT": "h:mm A", "L": "MM/DD/YYYY"}
_SHORTHANDS |= {"Y": "YYYY", "yyyy": "YYYY"}
_PIECE = re.compile(
    rf"\[([^\[\]]*)\]|\\(.)|({'|'.join(sorted(_TOKENS | _SHORTHANDS, key=len, reverse=True))})|(.)"
)


def write(notation: str, at: datetime) -> str:
    return "".join(
        str(_TOKENS[token][0](at)) if token else text for token, text in _split(notation)
    )


def read(notation: str, text: str) -> date | None:
    """The day that `text` names in this notation, if it names one."""
    pattern, tokens = _reader(notation)
    if not (match := pattern.fullmatch(text)):
        return None
    given = dict(zip(tokens, match.groups(), strict=True))

    def number(*names: str) -> int:
        return next((int(given[name].rstrip("stndrh")) for name in names if name in given), 0)

    months = [month[:3] for month in _MONTHS]
    try:
        year = number("YYYY") or (number("YY") + 2000 if "YY" in given else 0)
        if day_of_year := number("DDDD", "DDD"):
            return date(year, 1, 1) + timedelta(day_of_year - 1)
        month = number("MM", "M") or months.index(given.get("MMMM", given.get("MMM", ""))[:3]) + 1
        return date(year, month, number("DD", "D", "Do"))
    except (ValueError, OverflowError):
        return None


@cache
def _split(notation: str) -> list[tuple[str, str]]:
    """Pairs of a token and a literal, one of which is empty."""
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
    pattern = "".join(f"({_TOKENS[token][1]})" if token else re.escape(t) for token, t in pieces)
    return re.compile(pattern), [token for token, _ in pieces if token]
