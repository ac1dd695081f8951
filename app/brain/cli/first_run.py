"""The questions of the first `brain run`."""

import os

import click
from dotenv import set_key

from brain import settings
from brain.errors import SetupError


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

    # A .env that happens to be here may be another project's, and is not ours to add to.
    if "BRAIN_SETTINGS" not in os.environ:
        file = settings.user_file()
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.touch(mode=0o600)
    for name, value in answers.items():
        set_key(file, name, value)
    click.echo(f"Saved to {file}")
