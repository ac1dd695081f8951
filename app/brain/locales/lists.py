"""Cuts a list for the owner, and says how much of it is left out."""

from collections.abc import Sequence

from brain.locales.translator import Translator


def first_lines(
    i18n: Translator, lines: Sequence[str], most: int, total: int | None = None
) -> list[str]:
    """Return the first lines, then one that counts the rest. Give `total` if these are not all."""
    shown = list(lines[:most])
    more = (len(lines) if total is None else total) - len(shown)
    return [*shown, i18n.gettext("… and {count} more", count=more)] if more > 0 else shown


def first_names(names: Sequence[str], most: int) -> str:
    """Return the first names on one line, and the count of the rest: `Ann, Bo +3`."""
    shown, more = ", ".join(names[:most]), len(names) - most
    return f"{shown} +{more}" if more > 0 else shown
