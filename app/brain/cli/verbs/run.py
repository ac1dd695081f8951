import sys
from pathlib import Path

import click

from brain.cli import startup
from brain.cli.verbs import chat
from brain.cli.workspace import enter_workspace, workspace_option


@click.command("run")
@workspace_option
@click.option("--no-chat", is_flag=True, help="Show the log, even with no bot's token.")
@click.option("--while-needed", is_flag=True, hidden=True)
def command(workspace: Path | None, no_chat: bool, while_needed: bool) -> None:
    """Run every unit in the foreground. The first run asks a few questions.

    With no bot's token, in a terminal, it opens the chat.
    """
    from brain import settings
    from brain.channels.terminal.autostart import is_needed
    from brain.cli.first_run import ask_if_needed
    from brain.home import Home
    from brain.units.runtime import preflight, supervisor
    from brain.units.runtime.logs import start_logging

    startup.collect_garbage()
    ask_if_needed()
    loaded = settings.load()
    preflight.check(loaded)
    home = Home.open(loaded)
    enter_workspace(home, workspace)
    if not (loaded.bots or no_chat) and sys.stdin.isatty() and sys.stdout.isatty():
        click.get_current_context().invoke(chat.command)
        return
    click.echo(f"Vault: {loaded.vault_path}")
    if not loaded.bots:
        click.echo("No Telegram token. In another terminal, try: brain chat, or brain web")
    elif loaded.telegram_bot_token and not loaded.allowed_user_ids:
        click.echo(
            "ALLOWED_USER_IDS is empty, so nobody is let in. Write to the bot to see your id."
        )
    elif not home.owners.allowed:
        click.echo("Nobody is let in yet. In another terminal, run: brain pair")
    if loaded.model_provider == "claude" and not loaded.model_key:
        click.echo("Filing waits for a login. If you have not yet, run: brain login")
    start_logging("run", loaded.secrets)
    supervisor.run(home, (lambda: is_needed(home)) if while_needed else None)
