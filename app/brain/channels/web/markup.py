"""Turns a message's Markdown into HTML. HTML in it stays text, and it loads no image."""

from markdown_it import MarkdownIt
from markupsafe import Markup

_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")


def message_html(markdown: str) -> Markup:
    return Markup(_MARKDOWN.render(markdown))
