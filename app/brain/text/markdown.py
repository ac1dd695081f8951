"""Puts text into Markdown without giving it any power."""

import re
from collections.abc import Collection, Iterator
from urllib.parse import quote

from brain.text.characters import visible

# What Markdown or Obsidian would act on. A web address is passed over, as far as it is harmless.
_MARKS = re.compile(
    r"https?://(?:[^\s`<\[\]%]|%(?!%))+"
    r"|(?P<mark>[\\`*_~<&$|\[\]#]|(?<=\])\(|^[>=+-]|(?<=%)%|%(?=%)|(?<==)=|=(?==))",
    re.MULTILINE,
)
# Web addresses and code are passed over.
_EMPHASIS = re.compile(
    r"https?://\S+|`[^`\n]{1,300}+`|(?<!\w)(\*{1,3}|_{1,2}|==)(?=\S)([^*_=]{1,300}+)(?<=\S)\1(?!\w)"
)
_LINK_END = re.compile(
    rb"\](?=\(\s*<?(?P<address>https?://(?P<host>[^\s/?#()<>\[\]]{1,300})[^\s()<>]{0,2000}))",
    re.IGNORECASE,
)


def without_emphasis(line: str) -> str:
    """Drop the marks around bold, slanted and highlighted words, to show a line as plain text."""
    return _EMPHASIS.sub(lambda found: found[2] or found[0], line)


def escaped(text: str) -> str:
    """Escape Markdown's marks, so that the text shows as it is. Web addresses stay tappable."""
    return _MARKS.sub(lambda m: f"\\{m[0]}" if m["mark"] else m[0], text)


def with_hosts(markdown: str, given: Collection[str] = ()) -> str:
    """Have each link's words end in the host that it leads to, unless its address is `given`."""
    if "](" not in markdown:
        return markdown

    def named(link: re.Match[bytes]) -> bytes:
        address, host = link["address"], link["host"].rpartition(b"@")[2]
        is_shown = link.string.endswith((b"[" + address, b"[" + host), 0, link.start())
        return link[0] if is_shown or address.decode() in given else b" (%b)%b" % (host, link[0])

    source, pieces, done = markdown.encode(errors="replace"), [], 0
    for start, end in code_spans(source):
        pieces += [_LINK_END.sub(named, source[done:start]), source[start:end]]
        done = end
    return b"".join([*pieces, _LINK_END.sub(named, source[done:])]).decode()


def code_spans(source: bytes) -> Iterator[tuple[int, int]]:
    """Yield where a chat message has code. In a chat, no `<` opens a tag and no `]:` a link."""
    import pyromark

    plainer = source.replace(b"<", b"%").replace(b"]:", b"]%")
    for event, span in pyromark.events_with_range(plainer.decode()):
        match event:
            case {"Code": _} | {"Start": {"CodeBlock": _}}:
                yield span["start"], span["end"]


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
    return code_span(visible(text).replace("\n", "\\n"))


def code_block(text: str) -> str:
    """Show text as a block of code, with its hidden characters spelt out."""
    ticks = _backticks(text, 3)
    return f"{ticks}\n{visible(text)}\n{ticks}"


def _backticks(text: str, shortest: int) -> str:
    """Return a run of backticks that does not occur in the text."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
