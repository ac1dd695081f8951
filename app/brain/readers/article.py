"""Picks the readable part out of a web page, as Markdown."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

import trafilatura
from lxml import etree
from lxml.html import HtmlElement

from brain.readers.faults import FileFault, PermanentFailure
from brain.text import escaped, link, one_line

# Links in a list, a table or a paragraph of their own that belong to the text, and not to menus.
_LISTED_LINKS = """
    //a[@href]
    [ancestor::li or ancestor::td or ancestor::dd or ancestor::dt
     or parent::p[not(text()[normalize-space()])]]
    [not(ancestor::nav or ancestor::aside or ancestor::footer or ancestor::header)]
    [not(ancestor::*[@role = 'navigation'])]
    [ancestor::article or ancestor::main or ancestor::*[@role = 'main']
     or ancestor::*[self::ul or self::ol or self::table]/preceding-sibling::*[1][self::p]]
"""
# Rare brackets, which stand for the two ends of such a link meanwhile.
_START, _END = "⸨", "⸩"
_MEDIA = re.compile(r"video|audio|podcast|episode|music|movie", re.IGNORECASE)


def markdown(html: str, address: str) -> str:
    if (tree := trafilatura.load_html(html)) is None:
        raise PermanentFailure(FileFault.NO_TEXT)
    title, details = _about(tree, html)
    targets = _shield_listed_links(tree, address)
    _flatten_lists_in_cells(tree)
    text = trafilatura.extract(
        tree, url=address, output_format="markdown", include_links=True, include_comments=False
    )
    text = _with_links(text or "", targets)
    if not (text or details):
        raise PermanentFailure(FileFault.NO_TEXT)
    has_heading = text.startswith("# ") and not details
    return "\n\n".join(
        filter(None, ["" if has_heading or not title else f"# {title}", details, text])
    )


def _shield_listed_links(tree: HtmlElement, address: str) -> list[str]:
    """Turn listed links into marked text, and return their targets.

    Trafilatura takes any list that is mostly links for a menu, and drops it.
    """
    targets: list[str] = []
    for anchor in tree.xpath(_LISTED_LINKS):
        with suppress(ValueError):  # Not an address.
            if words := one_line(anchor.text_content()):
                targets.append(urljoin(address, anchor.get("href")))
                anchor.clear(keep_tail=True)
                anchor.tag, anchor.text = "span", f"{_START}{words}{_END}{len(targets) - 1}{_END}"
    return targets


def _flatten_lists_in_cells(tree: HtmlElement) -> None:
    """Put such a list on one line, since trafilatura would leave its cell empty."""
    for cell in tree.xpath("//td[.//li][not(.//table or .//h1 or .//h2)]"):
        for item in cell.xpath(".//li[following-sibling::li]"):
            item.tail = ", "
        etree.strip_tags(cell, "ul", "ol", "li", "div")


def _with_links(text: str, targets: list[str]) -> str:
    def restored(found: re.Match[str]) -> str:
        target = targets[int(found[2])] if int(found[2]) < len(targets) else ""
        return link(found[1].replace("\\", ""), target) if target.startswith("http") else found[1]

    return re.sub(f"{_START}([^{_START}{_END}]*){_END}(\\d{{1,9}}){_END}", restored, text)


def _about(tree: HtmlElement, html: str) -> tuple[str, str]:
    """Return the title and, for a video or a podcast, its author and description.

    Such a page is drawn by scripts, and says what it holds only in its data for other programs.
    """

    def meta(*names: str) -> str:
        found = "//meta[@property = $name or @name = $name or @itemprop = $name]/@content"
        return next((text for name in names for text in tree.xpath(found, name=name) if text), "")

    title = one_line(tree.findtext(".//title") or "")
    item = next((each for each in _items(tree, html) if _MEDIA.search(str(each.get("@type")))), {})
    is_article = meta("og:type") == "article" and len(tree.xpath("//p")) > 5
    has_player = meta("og:video", "og:video:url", "og:audio", "twitter:player")
    if is_article or not (item or has_player or _MEDIA.search(meta("og:type"))):
        return title, ""
    makers = (item.get(key) for key in ("author", "creator", "partOfSeries", "publisher"))
    named = tree.xpath("//*[@itemprop = 'author']//*[@itemprop = 'name']/@content")
    author = next(
        filter(None, [*map(_name, makers), *named, meta("author", "music:musician_description")]),
        "",
    )
    description = max(
        _name(item.get("description")), meta("og:description"), meta("description"), key=len
    )
    details = (
        f"By {escaped(one_line(author))}" if author else "",
        escaped(description.strip()),
        "(This is a page for a video or a recording. What is said in that is not included.)",
    )
    title = _name(item.get("name")) or meta("og:title") or title
    return escaped(one_line(title)), "\n\n".join(filter(None, details))


def _items(tree: HtmlElement, html: str) -> Iterator[dict[str, Any]]:
    """Yield what the page describes, in schema.org's terms."""
    # YouTube cuts a description short everywhere but here.
    if start := re.search(r'"videoDetails":\s*(?=\{"videoId")', html):
        with suppress(ValueError):
            video = json.JSONDecoder().raw_decode(html, start.end())[0]
            facts = {"name": video.get("title"), "description": video.get("shortDescription")}
            yield facts | {"@type": "VideoObject", "author": video.get("author")}
    for script in tree.xpath("//script[@type = 'application/ld+json']/text()"):
        with suppress(ValueError):
            data = json.loads(script, strict=False)
            items = data.get("@graph", [data]) if isinstance(data, dict) else data
            if isinstance(items, list):
                yield from (each for each in items if isinstance(each, dict))


def _name(value: object) -> str:
    """Return a value that may be text, a thing with a name, or a list of either."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(_name, value)))
    if isinstance(value, dict):
        return _name(value.get("name"))
    return value if isinstance(value, str) else ""
