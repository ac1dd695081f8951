"""The questions of the first deploy. They end in an inventory and its encrypted secrets."""

import os
from collections.abc import Callable
from typing import TypeVar

import click
import httpx
import tzlocal
import yaml

from brain.errors import SetupError
from brain.settings import SERVER_FILE, Settings
from scripts.server import inventory, login, sealed
from scripts.server.inventory import Variables

Answer = TypeVar("Answer")
HERE = "this machine"
# As for the app itself, the environment may name other servers for these.
SERVICE_URLS = ("TELEGRAM_API_URL", "DEEPGRAM_URL", "MODEL_URL")
CHAT_COPY = """
So that losing the server does not lose your notes, the bot keeps an encrypted copy of them in your
chat with it: one silent message, replaced each day. Telegram cannot read it."""


def ask_all(host: str) -> None:
    """Nothing is written until every answer is there."""
    click.echo("A few questions, once. Tokens do not show as you paste them.\n")
    urls = {name: os.environ[name] for name in SERVICE_URLS if os.environ.get(name)}
    variables = _until_right(_server)
    secrets = login.ask_sudo_password(variables)
    secrets["brain_telegram_bot_token"] = _until_right(lambda: _bot_token(urls))
    for name, question in (
        ("DEEPGRAM_API_KEY", "Deepgram key, for voice notes (Enter to skip)"),
        ("MODEL_KEY", "Token from `claude setup-token` (Enter to sign in afterwards)"),
    ):
        secrets[f"brain_{name.lower()}"] = _ask_setting(name, question, "", hidden=True)
    variables["brain_timezone"] = _ask_setting("TZ", "Your time zone", _local_zone())
    click.echo(CHAT_COPY)
    if not click.confirm("Keep that copy?", default=True):
        variables["backup_chat_copy"] = False
    if urls:
        variables["brain_settings"] = urls

    text = "".join(f"{name}: {_as_yaml(value)}\n" for name, value in secrets.items())
    sealed.save(host, text, sealed.own_password())
    inventory.create(host, variables)
    click.echo(
        "\nSaved in inventory/hosts.yml. The tokens are encrypted with the password in\n"
        f"{sealed.password_file()}, and `make secrets` edits them. Now installing.\n"
    )


def _server() -> Variables:
    answer = click.prompt(f'The server, as root@ADDRESS, or "{HERE}"').strip(' "')
    if answer.lower() in (HERE, "localhost"):
        return {"ansible_connection": "local"}
    variables = inventory.address_variables(answer)
    login.check_ssh(variables)
    return variables


def _bot_token(urls: dict[str, str]) -> str:
    token = _ask_setting("TELEGRAM_BOT_TOKEN", "Bot token from @BotFather", None, hidden=True)
    try:
        response = httpx.post(f"{_settings(urls).telegram_api_url}/bot{token}/getMe", timeout=20)
        if response.status_code in (401, 404):
            raise click.UsageError("Telegram does not know that token. Copy all of it again.")
        click.echo(f"That is @{response.raise_for_status().json()['result']['username']}.")
    except httpx.HTTPError:
        # Telegram may be blocked where the owner is, and not where the server is.
        click.echo("Telegram cannot be reached from here, so the server will try the token.")
    return token


def _ask_setting(name: str, question: str, default: str | None, hidden: bool = False) -> str:
    while True:
        answer = click.prompt(question, default, hide_input=hidden, show_default=not hidden).strip()
        try:
            _settings({name: answer} if answer or default is None else {})
            return str(answer)
        except SetupError:
            click.echo(f"That is not {Settings.names()[name]}.")


def _settings(values: dict[str, str]) -> Settings:
    return Settings.of({"VAULT_PATH": "/srv/brain/vault", "TZ": "UTC", **values}, SERVER_FILE)


def _local_zone() -> str:
    try:
        return tzlocal.get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        return "UTC"


def _as_yaml(text: str) -> str:
    """Marked as plain text where Ansible would take it for a template."""
    quoted = yaml.safe_dump(text, default_style='"', width=10_000).splitlines()[0]
    return f"!unsafe {quoted}" if "{" in text else quoted


def _until_right(ask: Callable[[], Answer]) -> Answer:
    while True:
        try:
            return ask()
        except click.UsageError as error:
            click.echo(error.message)
