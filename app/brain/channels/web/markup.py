"""Turns a message's Markdown into HTML. HTML in it stays text, and it loads no image."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from brain.text.wikilinks import with_app_links, without_wikilinks

_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")
_BARE = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:!?)]")


def _text(_: object, tokens: Sequence[Token], place: int, *__: object) -> str:
    """Render plain text, with its bare addresses as links."""
    text, done, pieces = tokens[place].content, 0, []
    if tokens[place].level:  # It may be in a link already.
        return str(escape(text))
    for found in _BARE.finditer(text):
        pieces += [text[done : found.start()], Markup('<a href="{0}">{0}</a>').format(found[0])]
        done = found.end()
    return str(Markup().join([*pieces, text[done:]]))


_MARKDOWN.add_render_rule("text", _text)


def message_html(markdown: str) -> Markup:
    html = _MARKDOWN.render(without_wikilinks(with_app_links(markdown, "")))
    # The content policy allows no `style`. Any that is not the renderer's own has been escaped.
    return Markup(html.replace(' style="text-align:', ' align="'))
