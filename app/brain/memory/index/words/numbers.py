"""Reads a number that is written in groups, so that it is found however it is grouped."""

import re
from functools import lru_cache

from brain.memory.index.words.splitting import normal

# 1,250.00, 1 250,00, (555) 123-4567, 3704 0044 0532, 2027-01-05.
GROUPED = re.compile(r"\d\d*+(?:(?:[.,'’/٫٬，． \xa0\u2000-\u200a\u202f]| ?[()‐-–－-] ?)\d++)++")
_AMOUNT = re.compile(
    r"(?<![0-9])(?<![0-9][.,])"
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[ ,.'])[0-9]{3}(?:(?P=mark)[0-9]{3})*"
    r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # As in India: 12,50,000.
    r"|[0-9]+(?=[.,]))"
    r"(?:[.,](?P<fraction>[0-9]{1,2}))?(?![.,]?[0-9])"
)
# Fewer digits side by side are more likely two numbers than one.
MIN_DIGITS = 5


def groups_of(number: str) -> list[str]:
    return re.findall("[0-9]+", normal(number))


def value_of(number: str) -> str | None:
    """Return the one word for all spellings of a grouped number, such as 1250point5 or 5551234."""
    if amount := _AMOUNT.fullmatch(normal(number)):
        whole, fraction = "".join(groups_of(amount["whole"])), amount["fraction"] or ""
        return f"{whole}point{fraction}".rstrip("0").removesuffix("point")
    digits = "".join(groups_of(number))
    return digits if len(digits) >= MIN_DIGITS else None


@lru_cache(maxsize=512)
def words_of(number: str) -> list[str]:
    """Return what a grouped number is found by, besides its groups.

    An amount is also found by its whole part, and when another number stands beside it.
    """
    found = [value_of(number)]
    for amount in _AMOUNT.finditer(normal(number)):
        found += [value_of(amount[0]), value_of(amount["whole"])]
    groups = groups_of(number)
    return [word for word in dict.fromkeys(found) if word and word not in groups]
