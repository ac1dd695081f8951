"""Rewrites the few parts of a statement that SQLite would silently take in the wrong way."""

import re

_DATE_FUNCTION = r"\b(?:date|time|datetime|julianday|unixepoch)\s*\(\s*"
_STRING = r"'(?:[^']|'')*+'"
_VALUE = r"(?:\w+\.)?value\b"
_PART = re.compile(
    rf"(?P<call>{_DATE_FUNCTION}|\bstrftime\s*\(\s*{_STRING}\s*,\s*)(?:'now'|\"now\"|(?=\)))"
    r"|\bcurrent_(?P<current>date|timestamp|time)\b"
    r"|(?P<local>,\s*'localtime'(?=\s*[,)]))"
    r"|\blike\s*'(?P<digits>[-\d%_: ]*+)'(?!\s*(?:'|escape\b|\|\|))"
    rf"|(?P<cast>\bcast\s*\(\s*(?={_VALUE}\s+as\s+(?:real|float|num|dec|double|int))"
    rf"|\btotal\s*\(\s*)(?P<amount>{_VALUE})"
    rf"|(?P<month>\bstrftime\s*\(\s*'(?:%[md]|[-./ ])*+'\s*,\s*)(?P<day>{_VALUE})(?=\s*\))"
    r'|"(?P<name>(?:[^"]|"")*+)"'
    rf"|{_STRING}|`[^`]*+`|\[[^\]]*+\]|--.*+|/\*(?s:.*?)\*/",
    re.IGNORECASE,
)
_GLOB = str.maketrans("%_", "*?")


def rewritten(sql: str, now: str) -> str:
    """Return the statement with `now`, the owner's local time, in place of SQLite's UTC."""

    def replace(part: re.Match[str]) -> str:
        match part.lastgroup:
            case "call":
                return f"{part['call']}'{now}'"
            case "current":
                return f"{part['current'].lower().replace('timestamp', 'datetime')}('{now}')"
            case "local":  # Every time is local already.
                return ""
            case "digits":  # With no letters to fold, SQLite's own matching is ten times as fast.
                return f"GLOB '{part['digits'].translate(_GLOB)}'"
            case "amount":  # SQLite would stop reading 1,200 at its comma.
                return f"{part['cast']}number({part['amount']})"
            case "day":  # A birthday with no year, --03-14, would be no date. 2000 has every day.
                return f"{part['month']}replace({part['day']}, '--', '2000-')"
            case "name":  # In double quotes, the name of no column would pass as text.
                return "`" + part["name"].replace('""', '"').replace("`", "``") + "`"
        return part[0]

    return _PART.sub(replace, sql)


def names(sql: str, view: str) -> bool:
    return re.search(rf"\b{view}\b", sql, re.IGNORECASE) is not None


def explains(sql: str) -> bool:
    """Whether it is an EXPLAIN, which would show the tables behind the views."""
    return names(_PART.sub(" ", sql), "explain")
