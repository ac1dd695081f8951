"""Recognises a link that does something when it is opened, such as signing in or unsubscribing."""

import re
from itertools import pairwise
from urllib.parse import parse_qsl, urlsplit

_ACTION = re.compile(
    r"(log|sign)in|magic(link)?|verif(y|ication)|confirm(ation)?|activat(e|ion)|reset|recover(y)?"
    r"|unsub(scribe)?|optout|invit(e|ation)s?|approve|accept|decline|cancel|otp|onetime"
)
# A name of more words than this is the title of an article.
NAME_MAX_WORDS = 3
SECRET_MIN_CHARS = 12
_TRACKER = re.compile(r"utm_\w+|\w+clid|igsh(id)?|si")
_SECRET_KEYS = {"token", "code", "key", "otp", "secret", "signature"}


def acts(link: str) -> bool:
    """Whether a link both names an action and holds a secret, which is what makes it somebody's."""
    address = urlsplit(link)
    fields = parse_qsl(address.query, keep_blank_values=True)
    fields = [(key, value) for key, value in fields if not _TRACKER.fullmatch(key)]
    parts = [*address.path.split("/"), *(part for field in fields for part in field)]
    has_secret = any(map(_is_random, parts)) or any(
        "@" in value or (value and _SECRET_KEYS & set(_words(key))) for key, value in fields
    )
    return has_secret and any(map(_names_action, [*parts, address.netloc.split(".")[0]]))


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", name)]


def _names_action(name: str) -> bool:
    words = _words(name)
    pairs = map("".join, pairwise(words))
    return len(words) <= NAME_MAX_WORDS and any(map(_ACTION.fullmatch, [*words, *pairs]))


def _is_random(text: str) -> bool:
    """Whether it is long, and changes between digits, capitals and small letters as no words do."""
    changes = re.findall(r"(?=[a-z][A-Z\d]|\d[A-Za-z]|[A-Z]\d)", text)
    return len(text) >= SECRET_MIN_CHARS and len(changes) * 6 >= len(text)
