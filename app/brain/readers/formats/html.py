"""Reads all the words of an HTML file or mail. A web page's article is picked out by `page`."""

import lxml.html
from w3lib.encoding import html_to_unicode

from brain.readers.faults import FileFault, PermanentFailure
from brain.readers.formats import FileText, Source
from brain.text import one_line

_BLOCKS = ("p", "div", "br", "tr", "li", "dt", "dd", "title", "pre", "blockquote", "table", "hr")
_DRAWN = ("text", "desc")  # In an SVG.
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def read(source: Source) -> FileText:
    if "\0" in (html := html_to_unicode(None, source.content)[1]):
        raise PermanentFailure(FileFault.UNREADABLE)
    return FileText.unpaged(text_of(html))


def text_of(html: str) -> str:
    """Return a line for each block, with each link's address after its words."""
    # A paragraph separator stands for the end of a line until the source's own are gone.
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    tree = lxml.html.document_fromstring(f"<html>{html}".encode(errors="replace"), parser)
    for element in list(tree.iter("script", "style")):
        element.drop_tree()
    for element in tree.iter(*_BLOCKS, *_HEADINGS, *_DRAWN, "td", "th", "a"):
        if element.tag == "a":
            address, words = element.get("href", ""), element.text_content().strip()
            is_news = words and address.startswith("http") and words not in address
            before, after = "", f" ({address})" if is_news else ""
        else:
            before = after = " " if element.tag in ("td", "th") else "\u2029"
        element.text, element.tail = before + (element.text or ""), after + (element.tail or "")
    return "\n".join(filter(None, map(one_line, tree.text_content().split("\u2029"))))
