"""Markdown and tool output as styled text. Whatever they hold, it cannot drive the terminal."""

import os
import re
import shutil
from collections.abc import Sequence
from typing import ClassVar

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.markdown import CodeBlock, Markdown
from rich.padding import Padding
from rich.segment import Segment, Segments
from rich.syntax import Syntax
from rich.text import Text

from brain.markup import printable

# Output of more lines is folded. A diff is what the owner came to see, so it has more room.
SHORT_LINES, DIFF_LINES, LINE_ROOM = 4, 30, 200
DIFF_STYLES = {
    "+++": "bold",
    "---": "bold",
    "diff ": "bold",
    "+": "green",
    "-": "red",
    "@@": "cyan",
}
# With HTML on, rich would drop anything in angle brackets.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """With no frame of blank lines, and in the terminal's own colours."""
        code = str(self.text).rstrip()
        yield Syntax(code, self.lexer_name, theme="ansi_dark", word_wrap=True, padding=(0, 0, 0, 2))


class _Markdown(Markdown):
    elements: ClassVar = Markdown.elements | {"fence": _Code, "code_block": _Code}


def ansi(*parts: RenderableType) -> str:
    console = Console(
        width=shutil.get_terminal_size().columns,
        force_terminal=True,
        no_color="NO_COLOR" in os.environ,
        highlight=False,
    )
    # Checked last of all, since Markdown has ways of spelling a control character.
    segments = (segment for part in parts for segment in console.render(part))
    with console.capture() as captured:
        console.print(Segments(Segment(printable(s.text), s.style) for s in segments), end="")
    return captured.get()


def markdown(text: str) -> Markdown:
    """A link shows its address, and a line ends where it was written to, as in Telegram."""
    rendered = _Markdown("", hyperlinks=False)
    rendered.parsed = _PARSER.parse(printable(text.replace("\r\n", "\n")))
    for token in rendered.parsed:
        for child in token.children or ():
            if child.type == "softbreak":
                child.type = "hardbreak"
    return rendered


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text).expandtabs(4), style)


def owners(text: str) -> Text:
    return plain("\n› " + text.replace("\n", "\n  "), "bold")


def choices(labels: Sequence[str], mark: str) -> Text:
    return plain("   ".join(f"{mark}{n} {label}" for n, label in enumerate(labels, 1)), "cyan")


def output(text: str) -> RenderableType:
    lines, coloured = text.replace("\r\n", "\n").rstrip().split("\n"), is_diff(text)
    styled = (plain(line, _diff_style(line) if coloured else "dim") for line in lines)
    return Padding(Text("\n").join(styled), (0, 0, 0, 2), expand=False)


def is_short(text: str) -> bool:
    lines = text.rstrip().split("\n")
    fits = len(lines) <= (DIFF_LINES if is_diff(text) else SHORT_LINES)
    return fits and max(map(len, lines)) <= LINE_ROOM


def is_diff(text: str) -> bool:
    return re.search(r"^@@ -\d", text, re.MULTILINE) is not None


def _diff_style(line: str) -> str:
    return next((style for start, style in DIFF_STYLES.items() if line.startswith(start)), "")
