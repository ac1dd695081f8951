from pathlib import Path

import click

from brain.cli.common import TextCommand, open_home, text_of


@click.command("add", cls=TextCommand)
@click.argument("text", nargs=-1)
@click.option(
    "--file",
    "paths",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    help="A file to save, as if it were sent to the bot. TEXT is its caption. Can be repeated.",
)
def command(text: tuple[str, ...], paths: tuple[Path, ...]) -> None:
    """Save TEXT, or standard input, to today's note.

    It needs no service and no login; the agent files it when it can.
    """
    from brain.channels.terminal.messages import capture

    home = open_home()
    entry = capture(home, text_of(text) if text or not paths else "", paths=paths)
    if paths:
        import asyncio

        from brain.channels.terminal import files

        asyncio.run(files.fetch(home))
        for remark in files.remarks(home, entry):
            click.echo(f"brain: {remark}", err=True)
    click.echo(f"Saved to {entry.note}")
