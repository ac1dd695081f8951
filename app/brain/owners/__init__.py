"""Who is let in, whose each chat is, and the one-time codes that let a further chat in."""

from brain.owners.owners import Owners
from brain.owners.people import (
    EVERYONE,
    HOUSEHOLD,
    Household,
    Person,
    household_for,
    mentions,
    serves_admin,
    serves_guest,
)

__all__ = [
    "EVERYONE",
    "HOUSEHOLD",
    "Household",
    "Owners",
    "Person",
    "household_for",
    "mentions",
    "serves_admin",
    "serves_guest",
]
