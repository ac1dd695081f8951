"""Turns Obsidian's Markdown and properties into sanitised HTML.

What Obsidian adds is first spelt as HTML with `data-` marks, which `renderer` then acts on.
"""

import re
from collections.abc import Iterator, Mapping
from html import escape
from urllib.parse import quote

import nh3
import pyromark

from brain.channels.web.notes.spans import COMMENT
from brain.text.wikilinks import WIKILINK, with_link_words
from brain.vault.markdown import parse
from brain.vault.tasks.fields import CHECKBOX

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_MATH
)
_ATTRIBUTES = {
    "a": {"href", "title", "data-embed", "data-tag"},
    "input": {"value", "data-line"},
    "span": {"data-block"},
    "code": {"class"},
    "div": {"id"},
    "ol": {"start"},
    "details": {"open"},
    "abbr": {"title"},
    "img": {"src", "alt", "width"},
    **{tag: {"src"} for tag in ("audio", "video", "source", "iframe")},
    **{tag: {"align", "colspan", "rowspan"} for tag in ("td", "th")},
}
_PLAIN_TAGS = (
    "b blockquote br caption cite dd del dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr i ins kbd"
    " li mark p pre q s small strong sub summary sup table tbody tfoot thead tr u ul"
)
_CLEANER = nh3.Cleaner(
    tags={*_ATTRIBUTES, *_PLAIN_TAGS.split()},
    attributes={"*": set(), **_ATTRIBUTES},
    allowed_classes={
        "span": {"math", "math-display"},
        "div": {"footnote-definition"},
        "sup": {"footnote-reference"},
    },
    url_schemes={"http", "https", "mailto", "tel"},
    link_rel=None,
)
_URL = r"https?://(?:[^\s<>()\[\]|\x00]|\([^\s<>()\x00]*+\)){1,2000}(?<![.,;:!?*_~'\"»”=])"
_ADDED = re.compile(
    rf"(?P<wikilink>{WIKILINK.pattern})"
    # Nothing is added within a formula, a link, its definition or an HTML tag.
    r"|\$\$[^$]++\$\$|\[[^\[\]\n]*+\]\([^()\n]*+\)|\]\([^()\n]*+\)|\]: *+\S++|<[a-z][^<>\n]*+>"
    rf"|(?P<url>\b{_URL})"
    r"|(?<!\S)\^(?P<block>[A-Za-z\d-]++)(?=[ \t]*+$)"
    r"|\^\[(?P<aside>[^\[\]\n]++)\]",
    re.MULTILINE,
)
_HIGHLIGHT = re.compile(r"(?<![=\\])==(?=[^\s=])(?:[^=\n]|=(?!=))++(?<=\S)==")
_BOX = re.compile(f"^{CHECKBOX.pattern}", re.MULTILINE)
_LINE_END = re.compile(r"(?<=[^\n\\])\n(?=[^\n])")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_IN_PROPERTY = re.compile(f"{WIKILINK.pattern}|{_URL}")
_HIDDEN_PROPERTIES = ("cssclass", "cssclasses")
Edit = tuple[int, int, str]


def body_html(text: str, first_line: int = 1) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(_edits(text, first_line)):
        if start >= done:
            pieces += [text[done:start], new]
            done = end
    html = pyromark.html("".join([*pieces, text[done:]]), options=_OPTIONS)
    # The content policy allows no style attribute.
    return _CLEANER.clean(re.sub(r'(<t[dh]) style="text-align: ', r'\1 align="', html))


def properties_html(properties: Mapping[str, object]) -> str:
    rows = (
        f"<dt>{escape(name)}</dt><dd>{shown}</dd>"
        for name, value in properties.items()
        if name not in _HIDDEN_PROPERTIES and (shown := _value(value, is_tag=name == "tags"))
    )
    return _CLEANER.clean(f"<dl>{html}</dl>") if (html := "".join(rows)) else ""


def _edits(text: str, line: int) -> Iterator[Edit]:
    masked = parse.prose(text)
    yield from ((*comment.span(), "") for comment in COMMENT.finditer(masked))
    masked = COMMENT.sub(lambda comment: parse.BLANK * len(comment[0]), masked)
    for start, tag in parse.placed_tags(masked):
        yield start, start + len(tag) + 1, _tag(tag)
    for found in _ADDED.finditer(masked):
        written = text[slice(*found.span())]
        if found["wikilink"]:
            yield *found.span(), _wikilink(written)
        elif found["url"]:
            yield *found.span(), f"<{written}>"
        elif found["block"]:
            yield *found.span(), f'<span data-block="{written}"></span>'
        elif found["aside"]:
            yield *found.span(), f" <small>({written[2:-1]})</small>"
    # An address may hold `==` too.
    for found in _HIGHLIGHT.finditer(_ADDED.sub(lambda m: "x" * len(m[0]), masked)):
        yield found.start(), found.start() + 2, "<mark>"
        yield found.end() - 2, found.end(), "</mark>"
    done = 0
    for box in _BOX.finditer(masked):
        line, done = line + text.count("\n", done, box.start()), box.start()
        mark = f'<input data-line="{line}" value="{_as_text(box["symbol"])}">'
        yield box.start("symbol") - 1, box.end(), mark
    # Obsidian keeps each line break.
    yield from ((end.start(), end.start(), "  ") for end in _LINE_END.finditer(masked))


def _wikilink(written: str) -> str:
    target, _, label = written.lstrip("!")[2:-2].replace("\\|", "|").partition("|")
    href = quote(target.strip(), safe="/#")
    if written.startswith("!"):
        return f'<a href="{href}" data-embed="{_as_text(label)}"></a>'
    return f'<a href="{href}">{_as_text(with_link_words(written))}</a>'


def _tag(tag: str) -> str:
    return f"<a data-tag>{_as_text(f'#{tag}')}</a>"


def _as_text(words: str) -> str:
    """Spell words so that neither Markdown nor HTML finds anything in them."""
    return _PUNCTUATION.sub(lambda mark: f"&#{ord(mark[0])};", words)


def _value(value: object, *, is_tag: bool = False) -> str:
    match value:
        case None | "":
            return ""
        case bool():
            return "☑" if value else "☐"
        case list():
            items = filter(None, (_value(item, is_tag=is_tag) for item in value))
            return (" " if is_tag else ", ").join(items)
        case dict():
            return "<br>".join(f"{_value(name)}: {_value(inner)}" for name, inner in value.items())
    text, pieces, done = str(value), [], 0
    if is_tag:
        return " ".join(map(_tag, re.findall(r"[^\s,#]+", text)))
    for found in _IN_PROPERTY.finditer(text):
        address = escape(found[0])
        link = _wikilink(found[0].lstrip("!")) if found[2] else f'<a href="{address}">{address}</a>'
        pieces += [escape(text[done : found.start()]), link]
        done = found.end()
    return "".join([*pieces, escape(text[done:])])
