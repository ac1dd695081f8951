"""Shortens text, and puts it into Markdown or a terminal without giving it any power."""

from brain.text.characters import encodable, printable, visible
from brain.text.cutting import clipped, cut, one_line, shorten
from brain.text.markdown import (
    code,
    code_block,
    code_span,
    code_spans,
    escaped,
    fenced,
    link,
    quoted,
    with_hosts,
    without_emphasis,
)

__all__ = [
    "clipped",
    "code",
    "code_block",
    "code_span",
    "code_spans",
    "cut",
    "encodable",
    "escaped",
    "fenced",
    "link",
    "one_line",
    "printable",
    "quoted",
    "shorten",
    "visible",
    "with_hosts",
    "without_emphasis",
]
