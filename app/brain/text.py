"""Shortens text, and puts it into Markdown or a terminal without giving it any power."""

import re
import unicodedata
from urllib.parse import quote

# On opening the note, Obsidian would load these from wherever their author chose.
_LOADS = re.compile(
    r"!\[(?!\[[^][]*\]\](?![(\[]))"
    r"|<(?=(?:img|iframe|audio|video|source|embed|object|link|style|script|svg)\b"
    r"|[a-z][^<>]{0,500}\b(?:style|background)\s*=)",
    re.IGNORECASE,
)

# What Markdown or Obsidian would act on. A web address is passed over, as far as it is harmless.
_MARKS = re.compile(
    r"https?://(?:[^\s`<\[\]%]|%(?!%))+"
    r"|(?P<mark>[\\`*_~<&$|\[\]#]|^[>=+-]|(?<=%)%|%(?=%)|(?<==)=|=(?==))",
    re.MULTILINE,
)


def shorten(text: str, max_chars: int) -> str:
    """Cut text for the model, saying that it was cut."""
    return text if len(text) <= max_chars else f"{text[:max_chars]}… (cut short)"


def clipped(text: str, max_chars: int) -> str:
    """Cut text to one short line for the owner."""
    text = one_line(text)
    return text if len(text) <= max_chars else f"{text[:max_chars]}…"


def one_line(text: str) -> str:
    return " ".join(text.split())


def encodable(text: str) -> str:
    """Replace each half of a surrogate pair. JSON and shells pass them on, and UTF-8 has none."""
    return text.encode(errors="replace").decode()


def printable(text: str) -> str:
    """Replace the control characters with which text could drive a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def escaped(text: str) -> str:
    """Escape Markdown's marks, so that the text shows as it is. Web addresses stay tappable."""
    return _MARKS.sub(lambda m: f"\\{m[0]}" if m["mark"] else m[0], text)


def inert(text: str) -> str:
    """Disarm the Markdown and HTML that would load something when a note is opened."""
    return _LOADS.sub(lambda found: "!\\[" if found[0] == "![" else "&lt;", text)


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def link(label: str, address: str) -> str:
    label = re.sub(r"[\[\]]|\\$", r"\\\g<0>", label)
    address = re.sub(r"[\s()<>\\]", lambda found: quote(found[0]), address)
    return f"[{label}]({address})"


def code_span(text: str) -> str:
    """Wrap one line in backticks, unchanged."""
    ticks = _backticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def fenced(text: str, language: str = "") -> str:
    """Wrap lines in a code fence, unchanged."""
    ticks = _backticks(text, 3)
    return ticks + re.sub(r"[\s`]", "", language) + "\n" + text.strip("\n") + "\n" + ticks


def code(text: str) -> str:
    """Show text as inline code, with its line breaks and hidden characters spelt out."""
    return code_span(_visible(text).replace("\n", "\\n"))


def code_block(text: str) -> str:
    """Show text as a block of code, with its hidden characters spelt out."""
    ticks = _backticks(text, 3)
    return f"{ticks}\n{_visible(text)}\n{ticks}"


def _backticks(text: str, shortest: int) -> str:
    """Return a run of backticks that does not occur in the text."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _visible(text: str) -> str:
    """Spell out the characters that could hide or reorder what the owner reads."""
    return "".join(
        c if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cf", "Cs") else ascii(c)[1:-1]
        for c in text
    )
