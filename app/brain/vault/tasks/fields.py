"""Finds the fields in a task's line: emoji, Dataview's brackets and the Reminder plugin's."""

import re
from datetime import date, time
from typing import NamedTuple

from brain.vault.tasks.task import Priority

# What comes before a task's words: indentation, quote marks, a list marker and the box.
CHECKBOX = re.compile(r"\ufeff?[ \t>]*(?:[-*+]|\d+[.)])[ \t]+\[(?P<symbol>[^\r\n])\][ \t]+(?=\S)")
# By their Dataview keys, in the order in which the plugin writes them.
EMOJI = {
    "reminder": "⏰",
    "id": "🆔",
    "dependsOn": "⛔",
    "priority": "🔺⏫🔼🔽⏬",
    "repeat": "🔁",
    "onCompletion": "🏁",
    "created": "➕",
    "start": "🛫",
    "scheduled": "⏳⌛",
    "due": "📅📆🗓",
    "cancelled": "❌",
    "completion": "✅",
}
PRIORITIES = dict(zip(EMOJI["priority"], Priority, strict=True))
BLOCK_ID = "^"
DATE = re.compile(r"\d{4}-\d\d-\d\d")
TIME = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::\d\d)?(?: ?([ap])m\b)?", re.IGNORECASE)
_NAMES = {emoji: name for name, spellings in EMOJI.items() for emoji in spellings}
_DAY = r"(?:\d{4}-\d\d-\d\d|\[\[\d{4}-\d\d-\d\d\]\])"
_HOUR = r"\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm]\b)?"
_GAP = r"\ufe0f?[ \xa0]*+"
_RULE = r"(?:\d{4}-\d\d-\d\d|[a-zA-Z0-9,!]| (?= *[a-zA-Z0-9]))++"
# One that is spelt in another way, or is not at the end of its line.
_STRAY_DATE = re.compile(rf"[🛫⏳⌛📅📆🗓⏰]{_GAP}\d{{1,4}}[-./]\d\d?[-./]\d")
_TOKEN = re.compile(
    rf"[➕🛫⏳⌛📅📆🗓❌✅]{_GAP}{_DAY}(?:[ T]{_HOUR})?"
    rf"|⏰{_GAP}(?:{_DAY}(?:[ T]+{_HOUR})?|{_HOUR})"
    r"|[🔺⏫🔼🔽⏬]\ufe0f?"
    rf"|🔁{_GAP}{_RULE}"
    rf"|[🆔⛔🏁]{_GAP}[\w-]++(?: *, *[\w-]++)*+"
    rf"|\(@{_DAY}(?: +{_HOUR})?(?: *🔁{_GAP}{_RULE})? *\)"
    rf"|@\{{{_DAY}\}}|@@\{{{_HOUR}\}}"
    r"|\[ *(?P<key>[\w-]++) *::(?P<value>(?:\[\[[^\[\]]*+\]\]|[^\[\]])*+)\](?: *,)?"
    r"|\( *(?P<hidden_key>[\w-]++) *::(?P<hidden_value>[^()]*+)\)(?: *,)?"
    r"|#(?<=\s#)[^\s!@#$%^&*(),.?\":{}|<>]++"
    r"|\^(?<=\s\^)[a-zA-Z0-9-]++(?=\s*$)"
)


class Field(NamedTuple):
    name: str  # A key of `EMOJI`, or `BLOCK_ID`.
    value: str
    start: int
    end: int


def fields_in(line: str, start: int) -> list[Field]:
    """Return the fields of a line whose words begin at `start`, from left to right.

    As in the plugin, they count only at the end of the line, where tags may stand among them.
    A reminder counts anywhere, as in its own plugin.
    """
    fields, edge = [], len(line)
    for token in reversed(list(_TOKEN.finditer(line, start))):
        name, value = _read(token)
        is_at_end = token.end() <= edge and not line[token.end() : edge].strip()
        if is_at_end:
            edge = token.start()
        if name == "reminder" or (name and is_at_end):
            fields.append(Field(name, value, *token.span()))
    return fields[::-1]


def _read(token: re.Match[str]) -> tuple[str, str]:
    """Return a token's name and value. A tag, or a field that is not the plugin's, has no name."""
    text = token[0]
    if key := token["key"] or token["hidden_key"]:
        value = (token["value"] or token["hidden_value"] or "").strip()
        return key if key in EMOJI else "", value
    if text[0] in "(@":
        return "reminder", text.strip("(@)")
    if text[0] in "#^":
        return text[0].strip("#"), text[1:]
    return _NAMES[text[0]], PRIORITIES.get(text[0]) or text[1:].strip("\ufe0f \xa0")


def has_unreadable_date(line: str) -> bool:
    """Whether a task's line tries to give a day or a time, which then counts for nothing."""
    if not (box := CHECKBOX.match(line)) or not re.search(r"\d", line[box.end() :]):
        return False
    words, done = [], box.end()
    for field in fields_in(line, done):
        words.append(line[done : field.start])
        done = field.end
        if field.name in ("due", "scheduled", "start", "reminder"):
            value = field.value.partition("🔁")[0]
            if TIME.search(value) and time_in(value) is None:
                return True
            if re.search(r"\d", TIME.sub("", value)) and date_in(value) is None:
                return True
    return bool(_STRAY_DATE.search(" ".join([*words, line[done:]])))


def date_in(value: str) -> date | None:
    try:
        return date.fromisoformat(found[0]) if (found := DATE.search(value)) else None
    except ValueError:
        return None


def time_in(value: str) -> time | None:
    if not (found := TIME.search(value)):
        return None
    hour, minute = int(found[1]), int(found[2])
    if found[3] and hour <= 12:
        hour = hour % 12 + (12 if found[3] in "pP" else 0)
    return time(hour, minute) if hour < 24 and minute < 60 else None
