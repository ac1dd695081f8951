"""Small pieces of Markdown that hold other people's text without giving it any power."""

import re
from urllib.parse import quote

from brain.markup import backticks

# On opening the note, Obsidian would load these from wherever their author chose.
_LOADS = re.compile(
    r"!\[(?!\[[^][]*\]\](?![(\[]))"
    r"|<(?=(?:img|iframe|audio|video|source|embed|object|link|style|script|svg)\b"
    r"|[a-z][^<>]{0,500}\b(?:style|background)\s*=)",
    re.IGNORECASE,
)


def inert(text: str) -> str:
    return _LOADS.sub(lambda found: "!\\[" if found[0] == "![" else "&lt;", text)


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def one_line(text: str) -> str:
    return " ".join(text.split())


def link(label: str, address: str) -> str:
    label = re.sub(r"[\[\]]|\\$", r"\\\g<0>", label)
    address = re.sub(r"[\s()<>\\]", lambda found: quote(found[0]), address)
    return f"[{label}]({address})"


def code(text: str) -> str:
    marks, gap = backticks(text, 1), " " * ("`" in text)
    return f"{marks}{gap}{text}{gap}{marks}"


def fenced(text: str, language: str = "") -> str:
    marks = backticks(text, 3)
    return marks + re.sub(r"[\s`]", "", language) + "\n" + text.strip("\n") + "\n" + marks
