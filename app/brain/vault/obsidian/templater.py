"""Works out Templater's expressions for dates and for a note's name.

Such a call reads the same in Python, so `ast` parses it. Nothing is run: each call is looked up
among those that are known here.
"""

import ast
import posixpath
import re
import warnings
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

from brain.vault.names import name_of
from brain.vault.obsidian import moment
from brain.vault.obsidian.calendars import Calendar
from brain.vault.obsidian.settings import ISO

MAX_CHARS = 500
_DURATION = re.compile(r"(-?)P((?:-?\d+[YMWD])+)")


def value_of(source: str, path: str, now: datetime, calendar: Calendar) -> str | None:
    """Return what this command prints in a new note, or None if it is anything else."""
    if len(source) > MAX_CHARS or source.startswith(("*", "+")):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # About escapes that only JavaScript has.
            tree = ast.parse(source.strip().removesuffix(";"), mode="eval")
        value = _Reader(path, now, calendar).value(tree.body)
    except (SyntaxError, ValueError, TypeError, LookupError, OverflowError, RecursionError):
        return None
    return value if isinstance(value, str) else None


@dataclass(frozen=True)
class _Reader:
    path: str
    now: datetime
    calendar: Calendar

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(str() | int() as constant):
                return constant
            case ast.UnaryOp(ast.USub() | ast.UAdd()):
                return ast.literal_eval(node)
            case ast.Name("true" | "false" as word):
                return word == "true"
            case ast.BinOp(left, ast.Add(), right):
                return "".join([self.value(left), self.value(right)])
            case ast.Attribute() if ast.unparse(node) == "tp.file.title":
                return name_of(self.path)
            case ast.Call(function, given, named):
                # To JavaScript, `format = "YYYY"` is only the next argument.
                arguments = [self.value(each) for each in [*given, *(k.value for k in named)]]
                if isinstance(function, ast.Attribute) and isinstance(function.value, ast.Call):
                    return self._method(self.value(function.value), function.attr, arguments)
                return self._function(ast.unparse(function), arguments)
        raise ValueError

    def _function(self, name: str, arguments: list[Any]) -> str | datetime:
        notation, rest = (arguments[0] if arguments else ISO), arguments[1:]
        match name, rest:
            case "moment" | "window.moment" | "tp.obsidian.moment", _:
                return self._moment(*arguments)
            case "tp.date.now", []:
                return self._write(notation, self.now)
            case "tp.date.now", [offset, *reference]:
                return self._write(notation, _later(self._moment(*reference), offset))
            case "tp.date.tomorrow" | "tp.date.yesterday", []:
                return self._write(notation, _later(self.now, 1 if "tomorrow" in name else -1))
            case "tp.date.weekday", [weekday, *reference]:
                at = self._method(self._moment(*reference), "weekday", [weekday])
                return self._write(notation, at)
            case "tp.file.creation_date" | "tp.file.last_modified_date", []:
                return self._write(notation if arguments else f"{ISO} HH:mm", self.now)
            case "tp.file.folder", []:
                folder = posixpath.dirname(self.path)
                return folder if arguments == [True] else posixpath.basename(folder)
            case "tp.file.path", [] if arguments == [True]:
                return self.path
            case "tp.file.cursor", []:
                return ""
        raise ValueError

    def _method(self, at: object, name: str, arguments: list[Any]) -> Any:
        if not isinstance(at, datetime):
            raise ValueError
        match name, arguments:
            case "format", [notation]:
                return self._write(notation, at)
            case "add" | "subtract", [count, str(unit)]:
                return moment.add(at, int(count) * (1 if name == "add" else -1), unit)
            case "startOf", [str(unit)]:
                return moment.start_of(at, unit, self.calendar)
            case "endOf", [str(unit)]:
                following = moment.add(moment.start_of(at, unit, self.calendar), 1, unit)
                return moment.add(following, -1, "s")
            case "weekday", [int(number)]:
                return _later(at, number - (at.weekday() - self.calendar.first_weekday) % 7)
            case "day", [int(number)]:
                return _later(at, number - at.isoweekday() % 7)
            case "isoWeekday", [int(number)]:
                return _later(at, number - at.isoweekday())
        raise ValueError

    def _moment(self, text: str | None = None, notation: str = ISO) -> datetime:
        if text is None:
            return self.now
        # Like Moment.js, take a date that only begins the text, as in `2027-01-02 Saturday`.
        days = (moment.read(notation, text[:end]) for end in range(len(text), 0, -1))
        if not (day := next(filter(None, days), None)):
            raise ValueError
        return datetime.combine(day, time(), self.now.tzinfo)

    def _write(self, notation: str, at: datetime) -> str:
        return moment.write(notation, at, self.calendar)


def _later(at: datetime, offset: int | str) -> datetime:
    """Add so many days, or a duration such as `P-1M`."""
    if isinstance(offset, int):
        return moment.add(at, offset, "d")
    if not (duration := _DURATION.fullmatch(offset)):
        raise ValueError
    for count, unit in re.findall(r"(-?\d+)(\w)", duration[2]):
        at = moment.add(at, -int(count) if duration[1] else int(count), unit)
    return at
