import sys
from contextlib import suppress
from pathlib import Path

import click

from brain.cli import startup
from brain.cli.common import open_home
from brain.cli.workspace import enter_workspace, workspace_option
from brain.errors import BrainError


@click.command("chat")
@click.option(
    "-c", "--continue", "latest", is_flag=True, help="Show and continue the last conversation."
)
@click.option("-r", "--resume", metavar="ID", help="Go back to a conversation; /resume lists them.")
@workspace_option
def command(latest: bool, resume: str | None, workspace: Path | None) -> None:
    """Talk in this terminal. It starts the units if none run."""
    import asyncio

    from brain.agent.prompts import conversations
    from brain.channels.terminal.autostart import Autostart, open_connection
    from brain.channels.terminal.chat import TerminalChat
    from brain.cli.first_run import ask_if_needed

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BrainError("This needs a terminal. Use `ssh -t`, or `brain ask` in a script.")
    startup.collect_garbage()
    ask_if_needed()
    home = open_home()
    enter_workspace(home, workspace)
    with home.owners.serving(None):
        if resume:
            resume = conversations.find(home.store, resume).id
        elif latest:
            resume = next((each.id for each in conversations.recent(home.store)), None)
    with open_connection(home) as connection:
        if not connection.is_served:
            from brain.units.runtime import preflight  # Slow to import.

            preflight.check(home.settings)
        autostart = Autostart(home)
        asyncio.run(TerminalChat(home, connection, autostart.keep_served).run(resume))
    if autostart.has_started:
        from brain.routines.doctor.remedies import for_this_install

        text = home.i18n.gettext(
            "Reminders and the web app stop with the last chat. "
            "To keep them going, leave `brain run --no-chat` running."
        )
        with suppress(OSError):  # The terminal may have been closed.
            click.echo(for_this_install(text, home.i18n))
