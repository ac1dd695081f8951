"""Gives sanitised HTML the blocks that Obsidian draws: callouts, headings with ids, live lists."""

import re

from lxml.html import HtmlElement
from lxml.html.builder import E

from brain.channels.web.notes.urls import anchor
from brain.locales import Translator
from brain.vault.reading.plain import CALLOUT_ICONS, LIVE_VIEWS

_CALLOUT = re.compile(r"\[!([^\]|]++)[^\]]*+\]([+-]?)\s*")
_TONES = {"💡": "tip", "✅": "good", "❓": "warn", "⚠️": "warn", "❌": "bad", "💬": "quiet"}
_GRAVE = ("danger", "error", "bug")


def shape(root: HtmlElement, i18n: Translator) -> None:
    for element in root.xpath(".//*[@id]"):
        element.set("id", anchor(element.get("id")))
    for mark in root.xpath(".//span[@data-block]"):
        mark.set("id", anchor(mark.attrib.pop("data-block")))
    for heading in list(root.iter("h1", "h2", "h3", "h4", "h5", "h6")):
        heading.set("id", anchor(heading.text_content()))
        heading.tag = f"h{min(int(heading.tag[1]) + 1, 6)}"  # The note's name is the first level.
    for quote in list(root.iter("blockquote")):
        _callout(quote)
    for table in list(root.iter("table")):
        wrap(table, E.div({"class": "scroll", "tabindex": "0"}))
    for code in list(root.iter("code")):
        language, block = code.attrib.pop("class", "").removeprefix("language-"), code.getparent()
        if block.tag == "pre":
            block.set("tabindex", "0")
            if language.lower() in LIVE_VIEWS:
                title = i18n.gettext("A live list, which only Obsidian can show")
                wrap(block, E.details({"class": "callout quiet"}, E.summary(f"📊 {title}")))


def replace(old: HtmlElement, new: HtmlElement) -> None:
    new.tail, old.tail = old.tail, None
    old.getparent().replace(old, new)


def wrap(element: HtmlElement, holder: HtmlElement) -> None:
    replace(element, holder)
    holder.append(element)


def _callout(quote: HtmlElement) -> None:
    if not len(quote) or not (found := _CALLOUT.match((title := quote[0]).text or "")):
        return
    kind, fold = found[1].strip().lower(), found[2]
    if (end := title.find("br")) is not None:
        title.addnext(E.p(end.tail or "", *end.itersiblings()))
        title.remove(end)
    icon, words = CALLOUT_ICONS.get(kind, "📝"), title.text[found.end() :]
    title.text = f"{icon} {words if words.strip() or len(title) else kind.capitalize()}"
    quote.tag, title.tag = ("details", "summary") if fold else ("div", "p")
    quote.set("class", f"callout {'bad' if kind in _GRAVE else _TONES.get(icon, 'info')}")
    if fold == "+":
        quote.set("open")
