import sys

import click


@click.command("run")
def command() -> None:
    """Run every unit in the foreground. The first run asks a few questions."""
    from brain import settings
    from brain.cli.first_run import ask_for_settings
    from brain.home import Home
    from brain.units import preflight, supervisor
    from brain.units.logs import start_logging

    if "VAULT_PATH" not in settings.gather()[0] and sys.stdin.isatty():
        ask_for_settings()
    loaded = settings.load()
    preflight.check(loaded)
    home = Home.open(loaded)
    click.echo(f"Vault: {loaded.vault_path}")
    if not loaded.telegram_bot_token:
        click.echo('No Telegram token. In another terminal, try: brain add "Buy milk"')
    elif not loaded.allowed_user_ids:
        click.echo(
            "ALLOWED_USER_IDS is empty, so nobody is let in. Write to the bot to see your id."
        )
    if not (loaded.model_key or loaded.anthropic_api_key):
        click.echo("Filing waits for a login. If you have not yet, run: brain login")
    start_logging("run", loaded.secrets)
    supervisor.run(home)
