"""Styles what the chat prints. It removes control characters, so no text can drive the terminal."""

import os
import re
import shutil
from itertools import count

from rich.console import Console, RenderableType
from rich.segment import Segment, Segments
from rich.text import Text

from brain.store.outbox import Buttons
from brain.text import printable

# Output of more lines is folded. A diff is what the owner came to see, so it has more room.
SHORT_LINES, DIFF_LINES, LINE_MAX_CHARS = 4, 30, 200
DIFF_STYLES = {
    "+++": "bold",
    "---": "bold",
    "diff ": "bold",
    "+": "green",
    "-": "red",
    "@@": "cyan",
}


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


def markdown(text: str) -> RenderableType:
    from brain.channels.terminal.prose import Prose

    return Prose(text)


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text).expandtabs(4), style)


def owner_message(text: str) -> Text:
    return plain("\n› " + text.replace("\n", "\n  "), "bold")


def choices(rows: Buttons, mark: str, first: int = 1) -> Text:
    """Number the buttons. They go on one line if they fit, or else each row on its own."""
    numbers, width = count(first), shutil.get_terminal_size().columns

    def joined(parts: list[str]) -> str:
        return ("   " if plain("   ".join(parts)).cell_len <= width else "\n").join(parts)

    lines = [joined([f"{mark}{next(numbers)} {each.label}" for each in row]) for row in rows]
    return plain(joined(lines), "cyan")


def output(text: str) -> RenderableType:
    lines, coloured = text.replace("\r\n", "\n").rstrip().split("\n"), is_diff(text)
    styled = (plain(f"  {line}", _diff_style(line) if coloured else "dim") for line in lines)
    return Text("\n").join(styled)


def is_short(text: str) -> bool:
    lines = text.rstrip().split("\n")
    fits = len(lines) <= (DIFF_LINES if is_diff(text) else SHORT_LINES)
    return fits and max(map(len, lines)) <= LINE_MAX_CHARS


def is_diff(text: str) -> bool:
    return re.search(r"^@@ -\d", text, re.MULTILINE) is not None


def _diff_style(line: str) -> str:
    return next((style for start, style in DIFF_STYLES.items() if line.startswith(start)), "")
