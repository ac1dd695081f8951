"""Renders Markdown as styled text. It is slow to import, so the chat opens without it."""

from typing import ClassVar

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, TableElement
from rich.segment import Segment
from rich.syntax import Syntax
from rich.table import Table

from brain.text import printable
from brain.text.wikilinks import without_wikilinks

# With HTML on, rich would drop anything in angle brackets.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
_BLOCKS = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Render code in the terminal's own colours, with no blank lines around it."""
        code = str(self.text).rstrip()
        yield Syntax(code, self.lexer_name, theme="ansi_dark", word_wrap=True, padding=(0, 0, 0, 2))


class _Heading(Heading):
    LEVEL_ALIGN: ClassVar = {}


class _Table(TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Render a table whose cells wrap in a narrow terminal, where rich would cut them."""
        for table in super().__rich_console__(console, options):
            assert isinstance(table, Table)
            for column in table.columns:
                column.overflow = "fold"
            yield table


class Prose(Markdown):
    """Markdown that shows each link's address and keeps line breaks, as Telegram does."""

    elements: ClassVar = Markdown.elements | {
        "fence": _Code,
        "code_block": _Code,
        "heading_open": _Heading,
        "table_open": _Table,
    }

    def __init__(self, text: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = _PARSER.parse(printable(without_wikilinks(text.replace("\r\n", "\n"))))
        for token in self.parsed:
            for child in token.children or ():
                if child.type == "softbreak":
                    child.type = "hardbreak"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Render without the spaces with which rich pads each line.

        They would be copied along with the text, and would wrap when the window is narrowed.
        """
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
    """Return all but the last block of a growing text. Nothing still to come can change that."""
    lines = text.split("\n")
    starts = [t.map[0] for t in _BLOCKS.parse(printable(text)) if t.map and t.level == 0]
    # After a blank line, so that a table's head is not taken for a paragraph.
    last = max((n for n in starts if n and not lines[n - 1].strip()), default=0)
    return "".join(f"{line}\n" for line in lines[:last])


def ending(block: str, count: int) -> str:
    """Return a block's last `count` lines, after its opening fence or table head if it has one."""
    lines = block.split("\n")
    if block.startswith(("```", "~~~")):
        head = 1
    elif block.startswith("|"):
        head = 2
    else:
        head = 0
    return "\n".join(lines[:head] + lines[head:][-count:])


def _trimmed(line: list[Segment]) -> list[Segment]:
    while line and not line[-1].text.strip(" "):
        line.pop()
    return [*line[:-1], Segment(line[-1].text.rstrip(" "), line[-1].style)] if line else []
