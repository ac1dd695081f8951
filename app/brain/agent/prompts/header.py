"""The header before each message of a prompt, such as `[Fri 2027-01-08 15:00 voice]`.

Since every prompt starts with one, a leading `!`, `/` or `exit` never acts as a command.
"""

import re
from datetime import datetime

_START = r"\[\w+ \d{4}-\d\d-\d\d \d\d:\d\d "


def header(at: datetime, kind: str) -> str:
    return f"[{at:%a %Y-%m-%d %H:%M} {kind}]"


def with_headers_escaped(text: str) -> str:
    """Keep a line of a message from passing for the start of another."""
    return re.sub(f"^(?={_START})", r"\\", text, flags=re.MULTILINE)


def without_headers(prompt: str) -> str:
    return re.sub(rf"^{_START}[^\]\n]*\] ", "", prompt, flags=re.MULTILINE)
