"""Computes how a note fades while nobody uses it. The results are never written into notes."""

import math
from enum import StrEnum

DAY = 86_400


class Tier(StrEnum):
    CORE = "core"
    ACTIVE = "active"
    WARM = "warm"
    COLD = "cold"
    ARCHIVE = "archive"


_FLOORS = ((0.8, Tier.ACTIVE), (0.5, Tier.WARM), (0.25, Tier.COLD))


def relevance(idle_days: float, half_life: float, accesses: int) -> float:
    strength = 1 + math.log(max(accesses, 1))
    return math.pow(0.5, max(idle_days, 0) / (half_life * strength))


def tier(relevance: float) -> Tier:
    return next((tier for floor, tier in _FLOORS if relevance >= floor), Tier.ARCHIVE)
