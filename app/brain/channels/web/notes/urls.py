"""The addresses of a note, a file and a search."""

import re
from urllib.parse import quote, urlencode

from brain.vault.names import fold


def note_url(path: str, at: str = "") -> str:
    """Return the address of a note, or of a heading or `^block` in it, on whichever page."""
    url = f"/note/{quote(path)}"
    return f"{url}?at={quote(at, safe='')}#{quote(anchor(at))}" if at else url


def file_url(path: str) -> str:
    return f"/file/{quote(path)}"


def search_url(**query: str) -> str:
    return f"/search?{urlencode(query)}"


def anchor(heading: str) -> str:
    """Return the id of a heading or block. Its prefix keeps it apart from the page's own ids."""
    return "-".join(["n", *re.findall(r"\^?\w+", fold(heading.rpartition("#")[2]))])
