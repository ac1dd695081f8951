import click

from brain.cli.common import open_home, text_of


@click.command("ask", context_settings={"ignore_unknown_options": True})
@click.argument("text", nargs=-1)
def command(text: tuple[str, ...]) -> None:
    """Send TEXT, or standard input, and print the reply."""
    from brain.terminal.ask import ask

    for reply in ask(open_home(), text_of(text)):
        click.echo(reply)
