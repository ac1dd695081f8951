import click

from brain.cli.common import open_home, text_of


@click.command(
    "add", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
@click.argument("text", nargs=-1)
def command(text: tuple[str, ...]) -> None:
    """Save TEXT, or standard input, to today's note.

    It needs no service and no login; the agent files it when it can.
    """
    from brain.channels.terminal.messages import capture

    click.echo(f"Saved to {capture(open_home(), text_of(text)).note}")
