"""Resolves a note's links, and puts in its embeds, media and live checkboxes."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from lxml.html import HtmlElement, fragment_fromstring, tostring
from lxml.html.builder import E
from markupsafe import Markup

from brain.channels.web.notes import blocks, spans, syntax
from brain.channels.web.notes.spans import Span
from brain.channels.web.notes.urls import anchor, file_url, note_url, search_url
from brain.home import Home
from brain.locales import Translator
from brain.memory.graph import resolver_for
from brain.text import encodable
from brain.text.wikilinks import with_link_words
from brain.vault.errors import InvalidFrontmatter
from brain.vault.markdown import frontmatter
from brain.vault.names import is_note, name_of
from brain.vault.reading.buttons import IMAGES, icon
from brain.vault.tasks import Status, Task

# Past these, an embedded note is only linked to.
MAX_EMBEDS, EMBEDDED_CHARS, EMBED_CHARS = 20, 20_000, 8000
_PLAYERS = {
    **dict.fromkeys((".3gp", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus", ".wav"), "audio"),
    **dict.fromkeys((".mkv", ".mov", ".mp4", ".ogv", ".webm"), "video"),
}
_ELSEWHERE = re.compile(r"(?:https?:)?[/\\]{2}(?:[^/\\?#]*@)?([^/\\?#]*)|mailto:|tel:", re.I)
_SIZE = re.compile(r"(?:^|\|)\s*(\d{1,4})(?:x\d+)?\s*$")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # lxml takes none of these.


class Renderer:
    """Renders the notes of one page. It does not refresh the index."""

    def __init__(self, home: Home, i18n: Translator) -> None:
        self._home, self._i18n = home, i18n
        self._texts: dict[str, str] = {}
        self._tasks: dict[str, dict[int, tuple[Task, str]]] = {}
        self._embeds, self._embedded_chars = 0, 0

    def text(self, path: str) -> str:
        """Return a note's text, to which all spans refer."""
        if path not in self._texts:
            text = encodable(self._home.vault.peek(path)).removeprefix("\ufeff")
            self._texts[path] = _clean(text.replace("\r\n", "\n"))
        return self._texts[path]

    def body(self, path: str, span: Span) -> Markup:
        root = self._tree(path, span, within=((path, ""),))
        # The page has the name as its title already.
        if len(root) and root[0].tag == "h2" and root[0].text_content().strip() == name_of(path):
            root[0].drop_tree()
        return _html(root)

    def properties(self, path: str) -> Markup:
        note = self.text(path)
        try:
            html = syntax.properties_html(frontmatter.properties(note))
        except InvalidFrontmatter:
            return Markup("<pre>{}</pre>").format(frontmatter.split(note)[0].strip())
        root = _parsed(html)
        self._link(root, path, ())
        return _html(root)

    def file(self, path: str) -> Markup:
        return _html(E.div(_media(path, "")))

    def _tree(self, path: str, span: Span, within: tuple[tuple[str, str], ...]) -> HtmlElement:
        note = self.text(path)
        root = _parsed(syntax.body_html(note[slice(*span)], note.count("\n", 0, span.start) + 1))
        blocks.shape(root, self._i18n)
        for box in list(root.iter("input")):
            self._checkbox(box, path)
        self._link(root, path, within)
        for paragraph in root.xpath(".//p[.//div]"):  # One that holds an embed is none in HTML.
            paragraph.tag = "div"
        return root

    def _checkbox(self, box: HtmlElement, path: str) -> None:
        if not re.fullmatch("[0-9]{1,9}", line := box.get("data-line", "")):
            box.drop_tree()
            return
        if path not in self._tasks:
            found = self._home.task_finder.in_note(path)
            pairs = zip(found, self._home.task_finder.references(found), strict=True)
            self._tasks[path] = {task.line: (task, name) for (_, task), name in pairs}
        button = E.button({"class": "box", "role": "checkbox"})
        is_closed = box.get("value") != " "
        if placed := self._tasks[path].get(int(line)):
            task, subject = placed
            is_closed = task.status is not Status.OPEN
            command = f"task {'untick' if is_closed else 'tick'} {subject}"
            button.attrib.update({"form": "press", "name": "command", "value": command})
            button.set("aria-label", _clean(encodable(with_link_words(task.text)))[:100])
        else:
            button.attrib.update({"disabled": "", "aria-label": (box.tail or "").strip()[:100]})
        button.set("aria-checked", str(is_closed).lower())
        if (symbol := box.get("value", " ")) not in " xX":
            button.text = symbol[0]
        blocks.replace(box, button)

    def _link(self, root: HtmlElement, source: str, within: tuple[tuple[str, str], ...]) -> None:
        for player in root.xpath(".//audio[source]|.//video[source]"):
            player.set("src", player.get("src") or player.find("source").get("src", ""))
            player[:] = []
        found = {
            element: (element.get("href") or element.get("src") or "").strip()
            for element in root.iter("a", "img", "audio", "video", "source", "iframe")
        }
        targets = {address: _clean(unquote(address)).partition("#") for address in found.values()}
        resolver = found and resolver_for(self._home.index, [t[0] for t in targets.values()])
        for element, address in found.items():
            target, _, at = targets[address]
            label = element.attrib.pop("data-embed", None)
            if element.tag != "a":
                label = "|".join(filter(None, [element.get("alt"), element.get("width")]))
            if element.attrib.pop("data-tag", None) is not None:
                tag = element.text_content().lstrip("#")
                element.attrib.update({"class": "tag", "href": search_url(tag=tag)})
            elif not address:
                element.drop_tag()
            elif site := _ELSEWHERE.match(address):
                _lead_elsewhere(element, address, site[1], label)
            elif label is None and not target:
                is_footnote = element.getparent().get("class") == "footnote-reference"
                element.set("href", f"#{anchor(at)}" if is_footnote else note_url(source, at))
            else:
                path = resolver.resolve(target, source) if resolver and target else None
                path = path if target else source
                if label is not None:
                    link = E.a(with_link_words(f"[[{target}{'#' * bool(at)}{at}]]"))
                    shown = self._embed(path, at, label, within) if path else None
                    blocks.replace(element, link if shown is None else shown)
                    element = link
                element.set("href", note_url(path, at) if path else search_url(q=name_of(target)))
                if not path:
                    element.set("class", "missing")

    def _embed(
        self, path: str, at: str, label: str, within: tuple[tuple[str, str], ...]
    ) -> HtmlElement | None:
        """Return what an embed shows, or None if a link has to do."""
        if path.lower().endswith(".base"):
            why = self._i18n.gettext("A live list, which only Obsidian can show")
            return E.span(f"📊 {_clean(name_of(path))} ", E.small(why), {"class": "file"})
        if not is_note(path):
            return _media(path, label)
        is_full = self._embeds >= MAX_EMBEDS or self._embedded_chars >= EMBEDDED_CHARS
        if is_full or (path, at) in within or not self._home.vault.visible(path):
            return None
        note = self.text(path)
        if not (span := spans.part(note, at) if at else spans.body_of(note)):
            return None
        first, is_cut = spans.first_page(note, span, EMBED_CHARS)
        self._embeds += 1
        self._embedded_chars += first.end - first.start
        root = self._tree(path, first, (*within, (path, at)))
        for element in root.xpath(".//*[@id][not(@class)]"):
            del element.attrib["id"]
        root.set("class", "embed")
        root.insert(0, E.a(name_of(path), {"class": "source", "href": note_url(path, at)}))
        if is_cut:
            root.append(E.p(E.a(self._i18n.gettext("Read on"), href=note_url(path, at))))
        return root


def _media(path: str, label: str) -> HtmlElement:
    suffix, name, url = PurePosixPath(path).suffix.lower(), _clean(name_of(path)), file_url(path)
    if suffix in IMAGES:
        size = {"width": found[1]} if (found := _SIZE.search(label)) else {}
        return E.img(size, src=url, alt=_SIZE.sub("", label) or name, loading="lazy")
    if player := _PLAYERS.get(suffix):
        preload = "none" if player == "audio" else "metadata"
        return E(player, {"aria-label": name}, src=url, controls="", preload=preload)
    return E.a(f"{icon(path)} {name}", {"class": "file", "href": url})


def _lead_elsewhere(
    element: HtmlElement, address: str, host: str | None, label: str | None
) -> None:
    """Mark a link to another site. An embed becomes one, since to load it would tell that site."""
    if label is not None:
        link = E.a(" · ".join(filter(None, [f"🖼 {_SIZE.sub('', label)}".strip(), host])))
        blocks.replace(element, link)
        element = link
    element.attrib.update({"href": address, "class": "away", "rel": "noreferrer"})
    if host:
        element.attrib.update({"target": "_blank", "title": host})


def _clean(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def _parsed(html: str) -> HtmlElement:
    return fragment_fromstring(f"<div>{_clean(html)}</div>")


def _html(root: HtmlElement) -> Markup:
    """Return what is inside the root, which is a bare `div`."""
    return Markup(tostring(root, encoding="unicode")[len("<div>") : -len("</div>")].strip())
