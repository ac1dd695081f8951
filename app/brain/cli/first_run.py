"""Asks for the first settings, on the first run."""

import os
import sys

import click
from dotenv import set_key

from brain import settings
from brain.cli.configuring import own_file
from brain.errors import SetupError


def ask_if_needed() -> None:
    if "VAULT_PATH" not in settings.gather()[0] and sys.stdin.isatty():
        ask_for_settings()


def ask_for_settings() -> None:
    known, file = settings.gather()
    answers: dict[str, str] = {}

    def ask(name: str, question: str, default: str = "", secret: bool = False) -> None:
        while name not in known:
            answer = click.prompt(question, default, hide_input=secret, show_default=bool(default))
            if not (answer := answer.strip()):
                return
            if name == "VAULT_PATH":
                answer = os.path.abspath(os.path.expanduser(answer))
            try:
                settings.Settings.of(known | {name: answer}, file)
            except SetupError as error:
                if not str(error).startswith(name):
                    raise
                click.echo(error)
            else:
                known[name] = answers[name] = answer

    ask("VAULT_PATH", "Folder of your Obsidian vault, new or existing", "~/SecondBrain")
    ask("TZ", "Your time zone", str(settings.Settings.of(known, file).tz))
    ask("TELEGRAM_BOT_TOKEN", "Telegram bot token from @BotFather (Enter to skip)", secret=True)
    if "TELEGRAM_BOT_TOKEN" in known:
        ask("ALLOWED_USER_IDS", "Your numeric Telegram user id")
        ask("DEEPGRAM_API_KEY", "Deepgram key, for voice (Enter to skip)", secret=True)

    file = own_file()
    for name, value in answers.items():
        set_key(file, name, value)
    click.echo(f"Saved to {file}")
