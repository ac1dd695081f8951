import sys
from pathlib import Path

import click

from brain.cli.common import TextCommand, open_home, text_of
from brain.cli.workspace import enter_workspace, workspace_option


@click.command("ask", cls=TextCommand)
@click.argument("text", nargs=-1)
@workspace_option
def command(text: tuple[str, ...], workspace: Path | None) -> None:
    """Send TEXT, or standard input, and print the reply.

    A last `-` adds standard input to TEXT, as a quotation: git log | brain ask Summarise -

    \b
    Exit status: 0 answered; 1 failed; 75 saved, but not answered yet;
    77 a step needed approval, and there was no terminal to ask in.
    """
    from brain.channels.terminal.ask import Ask

    if not text and sys.stdin.isatty():
        click.echo("Type the text and end it with Ctrl-D, or use `brain chat`.", err=True)
    home = open_home()
    enter_workspace(home, workspace)
    if len(text) > 1 and text[-1] == "-":
        Ask(home).run(text_of(text[:-1]), outside_text=text_of(()))
    else:
        Ask(home).run(text_of(text))
