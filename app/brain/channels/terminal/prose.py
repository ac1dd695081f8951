"""Markdown as styled text. Slow to import, so the chat opens without it."""

from typing import ClassVar

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, TableElement
from rich.segment import Segment
from rich.syntax import Syntax
from rich.table import Table

from brain.text import printable

# With HTML on, rich would drop anything in angle brackets.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
_BLOCKS = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """With no frame of blank lines, and in the terminal's own colours."""
        code = str(self.text).rstrip()
        yield Syntax(code, self.lexer_name, theme="ansi_dark", word_wrap=True, padding=(0, 0, 0, 2))


class _Heading(Heading):
    LEVEL_ALIGN: ClassVar = {}


class _Table(TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """A narrow terminal wraps a cell, and does not cut it."""
        for table in super().__rich_console__(console, options):
            assert isinstance(table, Table)
            for column in table.columns:
                column.overflow = "fold"
            yield table


class Prose(Markdown):
    """A link shows its address, and a line ends where it was written to, as in Telegram."""

    elements: ClassVar = Markdown.elements | {
        "fence": _Code,
        "code_block": _Code,
        "heading_open": _Heading,
        "table_open": _Table,
    }

    def __init__(self, text: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = _PARSER.parse(printable(text.replace("\r\n", "\n")))
        for token in self.parsed:
            for child in token.children or ():
                if child.type == "softbreak":
                    child.type = "hardbreak"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Without rich's padding, which a copy would hold and a narrowed window would wrap."""
        segments: list[Segment] = []
        for part in super().__rich_console__(console, options):
            segments += [part] if isinstance(part, Segment) else console.render(part, options)
        lines = list(map(_trimmed, Segment.split_lines(segments)))
        filled = [number for number, line in enumerate(lines) if line]
        if not filled:
            return
        for line in lines[filled[0] : filled[-1] + 1]:
            yield from line
            yield Segment.line()


def finished_part(text: str) -> str:
    """The start of a growing text that nothing to come can change: all but its last block."""
    lines = text.split("\n")
    starts = [t.map[0] for t in _BLOCKS.parse(printable(text)) if t.map and t.level == 0]
    # After a blank line, so that a table's head is not taken for a paragraph.
    last = max((n for n in starts if n and not lines[n - 1].strip()), default=0)
    return "".join(f"{line}\n" for line in lines[:last])


def ending(block: str, count: int) -> str:
    """Its last lines, as Markdown of the same kind."""
    lines = block.split("\n")
    head = 1 if block.startswith(("```", "~~~")) else 2 * block.startswith("|")
    return "\n".join(lines[:head] + lines[head:][-count:])


def _trimmed(line: list[Segment]) -> list[Segment]:
    while line and not line[-1].text.strip(" "):
        line.pop()
    return [*line[:-1], Segment(line[-1].text.rstrip(" "), line[-1].style)] if line else []
