"""Shows `[[a|b]]` as the words that Obsidian shows for it."""

import re

from brain.text import code_spans, escaped

WIKILINK = re.compile(r"(?<!\\)(!?)\[\[(?!\s*+\])([^\[\]\n]++)\]\]")
_UNFINISHED = re.compile(r"!?\[\[[^\[\]\n]{0,500}\]?\Z")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def with_link_words(text: str) -> str:
    """Replace the wikilinks of plain text, such as a button's label, by their words."""
    return WIKILINK.sub(_words, text)


def as_words(text: str) -> str:
    """Turn a line of a note, such as a task, into Markdown that shows it as it reads."""
    return escaped(with_link_words(text))


def without_wikilinks(markdown: str, *, escape: bool = True) -> str:
    """Replace the wikilinks of a message by their words. Code is left alone.

    With `escape`, the words stay text when the Markdown is rendered.
    """
    if "[[" not in markdown:
        return markdown

    def words(link: re.Match[str]) -> str:
        return _PUNCTUATION.sub(r"\\\g<0>", _words(link)) if escape else _words(link)

    source, pieces, done = markdown.encode(errors="replace"), [], 0
    for start, end in code_spans(source):
        pieces += [WIKILINK.sub(words, source[done:start].decode()), source[start:end].decode()]
        done = end
    return "".join([*pieces, WIKILINK.sub(words, source[done:].decode())])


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
