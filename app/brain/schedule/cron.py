"""Checks cron expressions and finds their times, as classic cron does when the clocks change.

croniter is only ever given wall-clock times, since with a zone it fires twice in a repeated hour.
"""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from brain.errors import BrainError

# No zone puts its clocks back by more.
MAX_CLOCK_CHANGE = 3 * 3600
LAST_WORKDAY = "lw"
FRIDAY = 4
_SPANS = (60, 24, 31, 12, 7)
_NAMES = ("jan feb mar apr may jun jul aug sep oct nov dec", "sun mon tue wed thu fri sat")


def checked(expression: str) -> str:
    """Check an expression, and return it in the form in which it is stored."""
    fields = expression.lower().split()
    if len(fields) != 5:
        raise BrainError(
            f"A cron expression has five fields (minute, hour, day, month, weekday), and this one "
            f"has {len(fields)}."
        )
    for field, span in zip(fields, _SPANS, strict=True):
        if re.search(r"(^|,)[rh]", field):
            raise BrainError("A cron expression cannot hold a random time.")
        if any(int(step) > span for step in re.findall(r"/([0-9]{1,9})", field)):
            raise BrainError(f"The step in {field} is too long for its field. Use an interval.")
    fields[4] = re.sub(r"\b([0-7]|[a-z]{3})l\b", lambda day: f"l{_number(day[1])}", fields[4])
    if fields[2] == LAST_WORKDAY and fields[4] not in ("*", "?"):
        raise BrainError("With LW as the day, the weekday must be *.")
    kept = " ".join(re.sub(r"(\w+)-(\w+)(/\d+)?", _collapsed, field) for field in fields)
    from croniter import croniter

    try:
        next_after(kept, ZoneInfo("UTC"), 0)
    except ValueError as error:  # croniter's own errors are among these.
        if croniter.is_valid(kept):
            raise BrainError(f"No date fits the cron expression {kept}.") from None
        raise BrainError(f"The cron expression is not valid: {error}") from None
    return kept


def of_setting(time: str, weekday: str = "*") -> str | None:
    """Return the expression for a setting such as `21:00` or `Sun 18:00`, and None for `off`."""
    if time == "off":
        return None
    *day, hour, minute = re.findall(r"\w+", time)
    return f"{int(minute)} {int(hour)} * * {day[0][:3].lower() if day else weekday}"


def next_after(expression: str, zone: ZoneInfo, after: float) -> float:
    """Return the expression's first time after `after`.

    When the clocks change, a fixed time still fires exactly once. An expression with `*` as its
    minute or hour fires whenever the clock matches it.
    """
    from croniter import croniter  # Slow to import, and a day may have nothing that repeats.

    minute, hour, day, *rest = expression.split()
    fixed = not (minute.startswith("*") or hour.startswith("*"))
    if day == LAST_WORKDAY:  # croniter lacks it.
        expression = " ".join([minute, hour, "26-31", *rest])
    # If the clocks are about to go back, times that have just passed will come again.
    offset = min(_offset(zone, after), _offset(zone, after + MAX_CLOCK_CHANGE))
    start = datetime.fromtimestamp(int(after), UTC) + offset
    walls = croniter(expression, start, implement_cron_bug=True)
    found: list[float] = []
    while True:
        wall = walls.get_next(datetime)
        if day == LAST_WORKDAY and not _is_last_workday(wall):
            continue
        instants = [first_instant(wall, zone)] if fixed else _instants(wall, zone)
        found += [instant for instant in instants if instant > after]
        if instants and instants[0] > after:
            return min(found)


def first_instant(wall: datetime, zone: ZoneInfo) -> float:
    """Return when the clocks first show this time or, if they skip it, when the gap ends."""
    while not (instants := _instants(wall, zone)):
        wall = wall.replace(second=0, microsecond=0) + timedelta(minutes=1)
    return instants[0]


def _instants(wall: datetime, zone: ZoneInfo) -> list[float]:
    """Return when the clocks show this time: never if it is skipped, twice if it repeats."""
    first, second = (wall.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1))
    return [] if first > second else sorted({first, second})


def _is_last_workday(day: datetime) -> bool:
    following = day + timedelta(3 if day.weekday() == FRIDAY else 1)
    return day.weekday() <= FRIDAY and following.month != day.month


def _offset(zone: ZoneInfo, instant: float) -> timedelta:
    return datetime.fromtimestamp(instant, zone).utcoffset() or timedelta()


def _collapsed(span: re.Match[str]) -> str:
    """Turn a range such as `9-9` into `9`, since croniter would take it for every value."""
    return span[1] if _number(span[1]) == _number(span[2]) else span[0]


def _number(word: str) -> str:
    months, weekdays = (names.split() for names in _NAMES)
    if word in months or word in weekdays:
        return str(months.index(word) + 1 if word in months else weekdays.index(word))
    return word.lstrip("0") or "0"
