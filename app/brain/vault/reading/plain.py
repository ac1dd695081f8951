"""Turns what Obsidian adds to Markdown into plain Markdown. Links to files become wikilinks."""

import re
from collections.abc import Callable
from functools import partial
from urllib.parse import unquote

from brain.locales import Translator
from brain.text import code_block, escaped, link, one_line
from brain.text.wikilinks import WIKILINK
from brain.vault.errors import InvalidFrontmatter
from brain.vault.markdown import frontmatter, parse
from brain.vault.obsidian.tasks_plugin import TaskSettings
from brain.vault.reading.buttons import icon

_HIDDEN_PROPERTIES = ("cssclass", "cssclasses")
_COMMENT = re.compile(r"(?s:%%.*?%%|^%%.*)|[ \t]\^[A-Za-z\d-]+$|^\^[A-Za-z\d-]+$", re.MULTILINE)
_HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
LIVE_VIEWS = ("base", "dataview", "dataviewjs", "query", "tasks")
_LIVE_VIEW = re.compile(rf"(?:```+|~~~+) *(?:{'|'.join(LIVE_VIEWS)})\s", re.IGNORECASE)
_CODE = re.compile(f"{parse.BLANK}+")
_CALLOUT = re.compile(r"^((?:[ \t]*+>)++)[ \t]*+\[!([^\]\n|]++)[^\]\n]*+\][+-]?(.*)", re.MULTILINE)
CALLOUT_ICONS = {
    **dict.fromkeys(("tip", "hint", "important"), "💡"),
    **dict.fromkeys(("warning", "caution", "attention", "danger", "error", "bug"), "⚠️"),
    **dict.fromkeys(("question", "help", "faq"), "❓"),
    **dict.fromkeys(("success", "check", "done"), "✅"),
    **dict.fromkeys(("failure", "fail", "missing"), "❌"),
    **dict.fromkeys(("quote", "cite"), "💬"),
}
_OTHER_STATUS = re.compile(r"^([ \t>]*+(?:[-*+]|\d+[.)])[ \t]++)\[([^ xX\n])\][ \t]", re.MULTILINE)
_HIGHLIGHT = re.compile(r"(?<![=\\])==(?=[^\s=])([^=\n]++)(?<=\S)==")
_LOOKS = "b|i|u|s|em|strong|span|div|p|font|center|mark|kbd|sub|sup|small|details|summary"
_TAG = re.compile(rf"(?<!\\)(?:(<br ?/?>)|</?(?:{_LOOKS})(?: [^<>\n]*+)?>)", re.IGNORECASE)
_LINK = re.compile(
    r"(?<![\\\]])(!?)\[([^\[\]\n]*+)\]\(\s*+"
    r"(?:<([^<>\n]++)>|((?:[^\s()]|\([^\s()]*+\))++))(?: +\"[^\"\n]*+\")? *+\)"
)


def plain_note(i18n: Translator, note: str, tasks: TaskSettings) -> str:
    """Return a note's properties and body."""
    note = note.replace("\r\n", "\n").replace(parse.BLANK, "\ufffd")
    body = _plain_body(i18n, frontmatter.split(note)[1])
    body = _in_prose(body, _OTHER_STATUS, partial(_checkbox, i18n, tasks))
    return "\n\n".join(filter(None, [_properties(note), body]))


def _properties(note: str) -> str:
    try:
        properties = frontmatter.properties(note)
    except InvalidFrontmatter:
        return code_block(frontmatter.split(note)[0].strip())
    shown = {name: _value(v) for name, v in properties.items() if name not in _HIDDEN_PROPERTIES}
    return "\n".join(f"*{escaped(one_line(name))}:* {v}" for name, v in shown.items() if v)


def _value(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "☑" if value else "☐"
        case list():
            return ", ".join(filter(None, map(_value, value)))
        case dict():
            return "; ".join(f"{_value(name)}: {_value(inner)}" for name, inner in value.items())
    pieces = re.split(r"(\[\[[^\[\]]++\]\])", one_line(str(value)))
    return "".join(piece if WIKILINK.fullmatch(piece) else escaped(piece) for piece in pieces)


def _plain_body(i18n: Translator, body: str) -> str:
    def without_comment_or_view(found: re.Match[str]) -> str:
        text = body[found.start() : found.end()]
        if _LIVE_VIEW.match(text):
            return "📊 *{}*".format(i18n.gettext("A live list, which only Obsidian can show"))
        return "" if _HTML_COMMENT.fullmatch(text) else text

    body = _CODE.sub(without_comment_or_view, parse.prose(body))
    body = _in_prose(body, _COMMENT, lambda _: "")
    body = _in_prose(body, _TAG, lambda tag: " " if tag[1] else "")
    body = _in_prose(body, _HIGHLIGHT, lambda marked: f"**{marked[1]}**")
    body = _in_prose(body, WIKILINK, _embed)
    body = _in_prose(body, _LINK, _link)
    return _in_prose(body, _CALLOUT, _callout).strip("\n")


def _in_prose(body: str, pattern: re.Pattern[str], change: Callable[[re.Match[str]], str]) -> str:
    """Replace the matches that are not in code. `change` sees any code that is within one."""
    if not pattern.search(body):
        return body
    pieces, done = [], 0
    for found in pattern.finditer(parse.prose(body)):
        if real := pattern.match(body, *found.span()):
            pieces += [body[done : real.start()], change(real)]
            done = real.end()
    return "".join([*pieces, body[done:]])


def _checkbox(i18n: Translator, tasks: TaskSettings, found: re.Match[str]) -> str:
    """Return the start of a task whose status, such as `[/]`, plain Markdown lacks."""
    marks = {
        "IN_PROGRESS": "[ ] *{}:* ".format(i18n.gettext("in progress")),
        "ON_HOLD": "[ ] *{}:* ".format(i18n.gettext("on hold")),
        "DONE": "[x] ",
        "CANCELLED": "✖️ ",
        "NON_TASK": "",
    }
    return found[1] + marks.get(tasks.symbol(found[2]).type, "[ ] ")


def _embed(found: re.Match[str]) -> str:
    target = re.split(r"#|\\?\|", found[2])[0]
    return f"{icon(target)} {found[0]}" if found[1] else found[0]


def _link(found: re.Match[str]) -> str:
    is_embed, words, address = found[1], found[2], found[3] or found[4]
    if re.match("https?://", address, re.IGNORECASE):
        shown = link(words, address) if words else address
        return f"🖼 {shown}" if is_embed else shown
    if re.match(r"[A-Za-z][\w+.-]*:|//", address):  # Another app's, which no chat can open.
        return f"{words} ({escaped(address)})" if len(address) < 200 else words
    target = re.sub(r"[\[\]|\n]", " ", unquote(address))
    wikilink = f"[[{target}|{words}]]" if words else f"[[{target}]]"
    return f"{icon(target)} !{wikilink}" if is_embed else wikilink


def _callout(found: re.Match[str]) -> str:
    kind = found[2].strip().lower()
    title = found[3].strip() or kind.capitalize()
    title = title if "*" in title else f"**{title}**"
    return f"{found[1]} {CALLOUT_ICONS.get(kind, '📝')} {title}"
