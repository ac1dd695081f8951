"""Decides which web requests the owner's own message allows, whatever has been read since.

The danger is an address or a query into which outside text has put something private.
"""

import re
from datetime import date

_URL = r"https?://[^\s<>\"]+"
_NAMES_WEB = re.compile(
    r"\b((web|veb|веб)(\b|de|da|е\b)|internet|online|onlayn|çevrimiçi|google"
    r"|интернет|онлайн|в сети)",
    re.IGNORECASE,
)


def names_web(text: str) -> bool:
    return _NAMES_WEB.search(text) is not None


def urls_in(text: str) -> set[str]:
    found = re.findall(_URL, text)
    return {form.rstrip("/") for link in found for form in (link, link.rstrip(".,;:!?)]'"))}


def reaches_further(text: str, allowed: str) -> bool:
    """Whether `text` speaks of the web, or of an address, where `allowed` does not."""
    found = re.findall(_URL, text)
    has_new_address = any(urls_in(link).isdisjoint(urls_in(allowed)) for link in found)
    return has_new_address or (names_web(text) and not names_web(allowed))


def is_made_of(query: str, text: str, today: date) -> bool:
    """Whether a query says nothing but words of the text, and the date."""
    known = _words(f"{text} latest news today {today:%Y %m %B %d} {today.day}")
    return _words(query) <= known and not re.search(r"[^\w\s\"'’.,?+-]", query)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
