"""Shows `[[a|b]]` as the words that Obsidian shows for it."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from brain.text.markdown import code_spans, escaped, without_emphasis

WIKILINK = re.compile(r"(?<!\\)(!?)\[\[(?!\s*+\])([^\[\]\n]++)\]\]")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]\n]++)\]\(((?:[^()\n]|\([^()\n]*+\))*+)\)")
_UNFINISHED = re.compile(r"!?\[\[[^\[\]\n]{0,500}\]?\Z")
_NOTE_PATH = re.compile(r"`([^`\\\n/~][^`\\\n]*\.md)`")
_TABLE_ROW_OR_LINK = re.compile(rf"(?m)^[ \t]*\|.*|{WIKILINK.pattern}")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def with_link_words(text: str) -> str:
    """Replace the wikilinks of plain text, such as a button's label, by their words."""
    return WIKILINK.sub(_words, text)


def as_read(line: str) -> str:
    """Turn a line of a note, such as a task, into the plain text that a reader of it sees."""
    return without_emphasis(_MARKDOWN_LINK.sub(r"\1", with_link_words(line)))


def as_words(text: str) -> str:
    """Turn a line of a note, such as a task, into Markdown that shows it as it reads.

    A link's address follows its words, so that it can still be tapped.
    """
    return escaped(as_read(_MARKDOWN_LINK.sub(r"\1 \2", with_link_words(text))))


def without_wikilinks(markdown: str, *, escape: bool = True) -> str:
    """Replace the wikilinks of a message by their words. Code is left alone.

    With `escape`, the words stay text when the Markdown is rendered.
    """
    if "[[" not in markdown:
        return markdown

    def words(link: re.Match[str]) -> str:
        return _PUNCTUATION.sub(r"\\\g<0>", _words(link)) if escape else _words(link)

    pieces = _prose_and_code(markdown)
    return "".join(WIKILINK.sub(words, prose) + code for prose, code in pieces)


def with_app_links(markdown: str, site: str) -> str:
    """Make a message's wikilinks, and its paths of notes in code, open the web app at `site`.

    Those in a table are left alone, since a chat app shows that as plain text.
    """

    def linked(words: str, target: str) -> str:
        label = _PUNCTUATION.sub(r"\\\g<0>", words)
        return f"[{label}]({site}/go?to={quote(target)})"

    def of_wikilink(link: re.Match[str]) -> str:
        target = re.split(r"\\?\||#", link[2] or "")[0].strip()
        return linked(_words(link), target) if target else link[0]

    def of_code(code: str) -> str:
        return linked(path[1], path[1]) if (path := _NOTE_PATH.fullmatch(code)) else code

    pieces = _prose_and_code(markdown)
    return "".join(_TABLE_ROW_OR_LINK.sub(of_wikilink, prose) + of_code(c) for prose, c in pieces)


def _prose_and_code(markdown: str) -> Iterator[tuple[str, str]]:
    """Yield each stretch of prose with the code that follows it."""
    source, done = markdown.encode(errors="replace"), 0
    for start, end in code_spans(source):
        yield source[done:start].decode(), source[start:end].decode()
        done = end
    yield source[done:].decode(), ""


def without_unfinished_link(draft: str) -> str:
    """Drop the start of a wikilink from the end of a text that is still being written."""
    return _UNFINISHED.sub("", draft)


def _words(link: re.Match[str]) -> str:
    target, _, label = link[2].replace("\\|", "|").partition("|")
    is_size = link[1] and re.fullmatch(r"[\dx ]+", label)  # As in `![[photo.jpg|300]]`.
    if label.strip() and not is_size:
        return label.strip()
    path, *headings = target.split("#")
    name = path.strip().rpartition("/")[2].removesuffix(".md")
    parts = [name, *(heading.strip() for heading in headings if not heading.startswith("^"))]
    return " › ".join(filter(None, parts)) or link[2]
