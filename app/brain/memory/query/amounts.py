"""Reads and adds amounts as people write them. To SQLite's own `sum`, "1,200" is 1."""

import math
import re
from collections import Counter

Value = str | int | float | bytes | None
_AMOUNT = re.compile(
    r"(?:(?<!\w)(?P<minus>[-−])[^\w\s]?)?(?:"
    r"(?P<grouped>[1-9]\d{0,2}(?P<mark>[ ,.'’\xa0\u202f])\d{3}(?:(?P=mark)\d{3})*+(?!\d)"
    r"|[1-9]\d?(?:,\d\d)+,\d{3}(?!\d))"  # As in India: 12,50,000.
    r"|(?P<plain>\d+|(?<!\w)(?=\.\d)))(?:[.,](?P<fraction>\d+))?"
)
_BARE_NUMBER = re.compile(r"\s*-?\d+(?:\.\d+)?\s*")


def number(text: Value) -> int | float | None:
    """Return the first amount in a text, however it is grouped: 1,200.50, 1 200,50 or 12,40."""
    if not isinstance(text, str):
        return None if isinstance(text, bytes) else text
    if "." in text and _BARE_NUMBER.fullmatch(text):  # As YAML reads it: 2.125 has no groups.
        return float(text)
    if not (found := _AMOUNT.search(text)):
        return None
    digits = re.sub(r"\D", "", found["grouped"] or found["plain"] or "0")
    whole, fraction = f"-{digits}" if found["minus"] else digits, found["fraction"]
    return float(f"{whole}.{fraction or 0}") if fraction or len(whole) > 18 else int(whole)


class Sum:
    """An aggregate and window function. It adds to `doubts` each text that it has to interpret."""

    def __init__(self, doubts: set[str]) -> None:
        self._doubts, self._amounts = doubts, Counter[int | float]()

    def step(self, value: Value, times: int = 1) -> None:
        if isinstance(value, str) and not _BARE_NUMBER.fullmatch(value):
            self._doubts.add(value)
        if (amount := number(value)) is not None:
            self._amounts[amount] += times

    def inverse(self, value: Value) -> None:
        self.step(value, -1)

    def value(self) -> float | None:
        parts = [amount * times for amount, times in self._amounts.items() if times]
        if not parts:
            return None
        return math.fsum(parts) if float in map(type, parts) else sum(parts)

    def finalize(self) -> float | None:
        return self.value()


class Average(Sum):
    def value(self) -> float | None:
        total = super().value()
        return None if total is None else total / self._amounts.total()
