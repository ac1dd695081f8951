"""Fills in the days of the vault and the cases, which are all counted from today."""

import re
from datetime import timedelta

from babel.dates import format_date

WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


def day_of(offset, today):
    """Return the day for an offset such as -3, +3, -tue or +fri."""
    sign, amount = int(f"{offset[0]}1"), offset[1:]
    if amount in WEEKDAYS:
        amount = sign * (WEEKDAYS.index(amount) - today.weekday()) % 7 or 7
    return today + timedelta(sign * int(amount))


def with_days(text, today, language="en"):
    """Replace each {-3} with its ISO date, and each {-3:d MMMM} with the date in that format."""
    return re.sub(
        r"\{([-+]\w+)(?::([^}]+))?\}",
        lambda found: format_date(day_of(found[1], today), found[2] or "yyyy-MM-dd", language),
        text,
    )
