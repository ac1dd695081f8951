"""Finds and defuses the parts of a note that act when Obsidian opens it.

They are images and HTML that load from the web, and code that plugins run. Each could carry a
private word away with nobody pressing anything. Where parsers might disagree, a part is active.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from brain.vault.markdown import frontmatter, parse

# Files that Obsidian draws, and does not just show as text.
RENDERED_SUFFIXES = (".md", ".canvas", ".base")
# So much of a part is compared, to tell whether it has changed.
_MAX_CHARS = 4000
_IMAGE = re.compile(r"!\[(?!\[[^][]*\]\](?![(\[]))")
_PLAIN_IMAGE = re.compile(r"!\[[^][`<\\\n]{0,500}\]\((<[^<>\n]{1,2000}>|[^\s()<>]{1,2000})\)")
_LOCAL = re.compile(r"<?(?![/\\\s]{2})[^:&\\\s][^:&\\]*")
_DEFINITION = re.compile(r"\]:\s*\S+")
_TAG = re.compile(
    r"<(?=(img|image|iframe|frame|webview|audio|video|source|track|embed|object|link|meta|base"
    r"|input|form|style|script|svg|math)\b"
    r"|[a-z][^<]{0,2000}?\b(?:style|background|src|srcset|poster|on[a-z]+)\s*=)",
    re.IGNORECASE,
)
_PLUGIN_BLOCK = re.compile(
    r"(?<![`~])(`{3,}+|~{3,}+)[ \t]*+()(?=dataview|datacore|js-engine|meta-bind|templater|button"
    r"|run-|tasks\b|base\b|mermaid\b|leaflet|custom-frames|embed\b|cardlink|[\w-]*&)",
    re.IGNORECASE,
)
# Blocks of these three kinds are harmless unless they hold a script or an address.
_MOSTLY_HARMLESS = re.compile(r"(tasks|base|mermaid)\b", re.IGNORECASE)
_SCRIPT_OR_ADDRESS = re.compile(r"function|image|img|html|url|//|\\|&", re.IGNORECASE)
_TEMPLATER = re.compile(r"<%")
_INLINE_QUERY = re.compile(r"""(?:`|<code>)\s*+()(?:\$=|=[^`\n]{0,500}?(?:"|this\b|\[\[))""")
_PICTURE_PROPERTY = re.compile(
    r"""^["']?[\w -]{0,40}(?:cover|banner|image|thumbnail|poster|icon)\w{0,20}["']?"""
    r""":\s*+(?:[-\[]\s*+)?["']?()(?:https?:)?//""",
    re.IGNORECASE | re.MULTILINE,
)
_SHOWN_AS_CODE = re.compile(
    r"^```(?:html|xml|svg|css|markdown|md|jsx?|tsx?|javascript|typescript|vue|python|php|rust)\r?\n"
    r"(?:(?!```).*\n)*+```\r?$",
    re.MULTILINE,
)


class Part(NamedTuple):
    text: str  # All that decides what it does. A change to any of it makes another part.
    address: str | None  # Of a plain image.
    start: int  # To defuse it, `fix` takes the place of the note from `start` to `end`.
    end: int
    fix: str


def inert(text: str) -> str:
    """Defuse all of a text that will be put into a note, whatever comes to stand around it."""
    return _defused(text, lambda text: list(_parts(text, in_any_note=True)))


def defuse(note: str, may_stay: Callable[[Part], bool]) -> str:
    """Defuse each active part of a whole note, except those that may stay."""
    return _defused(note, lambda note: [part for part in parts_of(note) if not may_stay(part)])


def parts_of(note: str) -> list[Part]:
    """Return the active parts of a whole note. An example in a block of code is not one."""
    parts = list(_parts(note, in_any_note=False))
    examples = _examples(note) if parts else []
    return [
        part
        for part in parts
        if part.text.startswith("<%") or not any(a <= part.start < b for a, b in examples)
    ]


def encoded_parts(path: str, note: str) -> set[str]:
    """Return the active parts that show only once the file's JSON or YAML has been decoded."""
    if path.lower().endswith(".base"):
        return {note} if _SCRIPT_OR_ADDRESS.search(note) else set()
    data: Any = frontmatter.readable_properties(note)
    if path.lower().endswith(".canvas"):
        with suppress(ValueError, RecursionError):
            data = json.loads(note)
    found = set()
    for key, value in _strings(data):
        found |= {part.text for part in _parts(value, in_any_note=True) if part.text not in note}
        is_picture = _PICTURE_PROPERTY.match(f"{key}: {value.strip()}")
        if is_picture or (key == "url" and path.lower().endswith(".canvas")):
            found.add(value)
    return found


def _defused(text: str, find: Callable[[str], list[Part]]) -> str:
    # To defuse one part can change how the text around it reads, so look again.
    while parts := sorted(find(text), key=lambda part: part.start):
        pieces, done = [], 0
        for part in parts:
            if part.start >= done:
                pieces += [text[done : part.start], part.fix]
                done = part.end
        text = "".join([*pieces, text[done:]])
    return text


def _parts(text: str, *, in_any_note: bool) -> Iterator[Part]:
    properties_end = 0 if in_any_note else len(text) - len(frontmatter.split(text)[1])
    yield from _images(text, properties_end, in_any_note)
    for tag in _TAG.finditer(text):
        closing = (
            f"</{tag[1]}" if tag[1] and tag[1].lower() in ("style", "script", "svg") else "\n\n"
        )
        yield Part(_up_to(text, tag.start(), closing, tag=True), None, *tag.span(), "&lt;")
    for block in _PLUGIN_BLOCK.finditer(text):
        code = _code_of(block)
        if (
            not _MOSTLY_HARMLESS.match(code)
            or _SCRIPT_OR_ADDRESS.search(code)
            or len(code) == _MAX_CHARS
        ):
            yield Part(code, None, *block.span(2), "text ")
    for command in _TEMPLATER.finditer(text):
        yield Part(_up_to(text, command.start(), "%>"), None, *command.span(), "&lt;%")
    for query in _INLINE_QUERY.finditer(text):
        yield Part(_up_to(text, query.end(1), "`"), None, *query.span(1), "text ")
    for picture in _PICTURE_PROPERTY.finditer(text, 0, properties_end):
        value = _up_to(text, picture.end(1), "\n")
        yield Part(value, value.rstrip("\"']\r"), *picture.span(1), "see ")


def _images(text: str, properties_end: int, in_any_note: bool) -> Iterator[Part]:
    definitions = None
    for image in _IMAGE.finditer(text):
        # YAML would take the backslash for an escape of its own.
        fix = "! [" if image.start() < properties_end else "!\\["
        if plain := _PLAIN_IMAGE.match(text, image.start()):
            if not _LOCAL.fullmatch(plain[1]):
                yield Part(plain[0], plain[1].strip("<>"), *image.span(), fix)
        elif in_any_note:
            yield Part("![", None, *image.span(), fix)
        else:
            # Its address may be further on, or in a definition anywhere in the note.
            if definitions is None:
                definitions = "".join(_DEFINITION.findall(text))
            paragraph = _up_to(text, image.start(), "\n\n")
            if definitions or "](" in paragraph or len(paragraph) == _MAX_CHARS:
                yield Part(f"{paragraph}{hash(definitions)}", None, *image.span(), fix)


def _code_of(block: re.Match[str]) -> str:
    """Return a fenced block's language and code, up to a line that is sure to close it."""
    before = block.string[max(0, block.start() - 100) : block.start()].rpartition("\n")[2]
    indent = re.sub(r"[^>\s]", " ", before)
    stretch = block.string[block.end() : block.end() + _MAX_CHARS]
    return re.split(rf"\n{indent}{block[1]}[ \t\r]*$", stretch, maxsplit=1, flags=re.MULTILINE)[0]


def _up_to(text: str, start: int, closing: str, *, tag: bool = False) -> str:
    """Return the text from `start` to where it is closed. A simple tag ends at its own `>`."""
    stretch = text[start : start + _MAX_CHARS]
    if (
        tag
        and closing == "\n\n"
        and (whole := re.match(r"""(?:[^>"']|"[^"]*"|'[^']*')*+>""", stretch))
    ):
        return whole[0]
    return stretch.partition(closing)[0]


def _examples(note: str) -> list[tuple[int, int]]:
    """Return where the note has blocks that every parser shows as code, in a known language."""
    body = frontmatter.split(note)[1]
    if "%%" in body or "$$" in body or "<!--" in body:  # These can swallow an opening fence.
        return []
    offset, masked = len(note) - len(body), parse.prose(body)
    return [
        (offset + block.start(), offset + block.end())
        for block in _SHOWN_AS_CODE.finditer(body)
        # It must open a block of code, and not stand inside another.
        if masked[block.start()] == parse.BLANK
        and masked[block.start() - 1 : block.start()] in ("", "\n")
    ]


def _strings(data: object, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(data, str):
        yield key, data
    elif isinstance(data, dict):
        for name, value in data.items():
            yield from _strings(value, str(name))
    elif isinstance(data, list):
        for value in data:
            yield from _strings(value, key)
