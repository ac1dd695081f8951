"""What several commands need."""

import os
import re
import sys
from itertools import takewhile
from typing import TYPE_CHECKING

import click

from brain.errors import BrainError

if TYPE_CHECKING:
    from brain.home import Home


class TextCommand(click.Command):
    """Takes free text, in which "-5" and "-tag:x" are words but a mistyped option is an error."""

    ignore_unknown_options = True

    def get_help_option_names(self, ctx: click.Context) -> list[str]:
        return ["--help"]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = [name for each in self.get_params(ctx) for name in each.opts if name[0] == "-"]
        for word in takewhile(lambda word: word != "--", args):
            name = word.partition("=")[0]
            if re.fullmatch(r"--?[A-Za-z][\w-]*", name) and name not in known:
                advice = f"No such option: {name}. To use it as text, put -- before the text."
                raise click.UsageError(advice, ctx)
        return super().parse_args(ctx, args)


def open_home(*, seed: bool = True) -> "Home":
    """Load the settings and open the install. The imports are late, so that `--help` is quick."""
    from brain import settings
    from brain.home import Home

    home = Home.open(settings.load(), seed=seed)
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    # An English locale says nothing of the owner's language: most servers have one.
    if not locale.startswith("en"):
        home.i18n.start_from(locale)
    return home


def text_of(words: tuple[str, ...]) -> str:
    """Return the words on the command line or, if there are none, standard input."""
    from brain.text.encodings import UTF_8, decoded

    if words in ((), ("-",)):
        from brain.capture.message import TEXT_MAX_CHARS

        # Read just enough to tell that it is too long. A character takes at most four bytes.
        content = sys.stdin.buffer.read(4 * (TEXT_MAX_CHARS + 2))
    else:
        content = os.fsencode(" ".join(words))
    if not (found := decoded(content)):
        raise BrainError("That is not text, so nothing was saved. Use `brain add --file PATH`.")
    if found.encoding != UTF_8:
        click.echo(f"brain: The text is not UTF-8. It was read as {found.encoding}.", err=True)
    return re.sub(r"\r\n?", "\n", found.text)
