"""The questions of the first deploy. They end in an inventory and its encrypted secrets."""

import os
import re
from collections.abc import Callable
from typing import TypeVar

import click
import httpx
import tzlocal
import yaml

from brain.channels.discord.direct import USER_AGENT
from brain.errors import SetupError
from brain.settings import Settings
from brain.settings_file import SERVER_FILE
from scripts.server import inventory, login, sealed
from scripts.server.inventory import Variables

Answer = TypeVar("Answer")
HERE = "this machine"
CHANNELS = click.Choice(("telegram", "discord", "browser"), case_sensitive=False)
# As for the app itself, the environment may name other servers for these.
SERVICE_URLS = ("TELEGRAM_API_URL", "DISCORD_API_URL", "DEEPGRAM_URL", "MODEL_URL")
CHAT_COPY = """
So that losing the server does not lose your notes, the bot keeps an encrypted copy of them in your
chat with it: one silent message, replaced each day. Telegram cannot read it."""
NO_CHAT_COPY = """
Your notes and their backups will be on the server alone. Soon after the install, give them a second
place: docs/sync.md and docs/operations.md say how."""


def ask_all(host: str) -> None:
    """Ask the questions and save the answers. Nothing is written until all are there."""
    click.echo("A few questions, once. Tokens do not show as you paste them.\n")
    urls = {name: os.environ[name] for name in SERVICE_URLS if os.environ.get(name)}
    variables = _until_right(_server)
    secrets = login.ask_sudo_password(variables)
    channel = click.prompt("Where will you talk to it?", "telegram", type=CHANNELS)
    if channel == "telegram":
        secrets["brain_telegram_bot_token"] = _until_right(lambda: _telegram_token(urls))
    elif channel == "discord":
        secrets["brain_discord_bot_token"] = _until_right(lambda: _discord_token(urls))
    else:
        variables |= _until_right(_web_domain)
    for name, question in (
        ("DEEPGRAM_API_KEY", "Deepgram key, for voice notes (Enter to skip)"),
        ("MODEL_KEY", "Token from `claude setup-token` (Enter to sign in afterwards)"),
    ):
        secrets[f"brain_{name.lower()}"] = _ask_setting(name, question, "", hidden=True)
    variables["brain_timezone"] = _ask_setting("TZ", "Your time zone", _local_zone())
    click.echo(CHAT_COPY if channel == "telegram" else NO_CHAT_COPY)
    if channel == "telegram" and not click.confirm("Keep that copy?", default=True):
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


def _telegram_token(urls: dict[str, str]) -> str:
    token = _ask_setting("TELEGRAM_BOT_TOKEN", "Bot token from @BotFather", None, hidden=True)
    _name_bot("Telegram", f"{_settings(urls).telegram_api_url}/bot{token}/getMe", {})
    return token


def _discord_token(urls: dict[str, str]) -> str:
    question = "Bot token from discord.com/developers/applications"
    token = _ask_setting("DISCORD_BOT_TOKEN", question, None, hidden=True)
    headers = {"Authorization": f"Bot {token}", "User-Agent": USER_AGENT}
    _name_bot("Discord", f"{_settings(urls).discord_api_url}/users/@me", headers)
    return token


def _name_bot(service: str, url: str, headers: dict[str, str]) -> None:
    """Say whose token it is, or refuse one that the service does not know."""
    try:
        response = httpx.get(url, headers=headers, timeout=20)
        if response.status_code in (401, 404):
            raise click.UsageError(f"{service} does not know that token. Copy all of it again.")
        answer = response.raise_for_status().json()
        click.echo(f"That is @{answer.get('result', answer)['username']}.")
    except (httpx.HTTPError, ValueError):
        # The service may be blocked where the owner is, and not where the server is.
        click.echo(f"{service} cannot be reached from here, so the server will try the token.")


def _web_domain() -> Variables:
    answer = click.prompt("A name that points at the server, such as brain.example.org")
    domain = answer.strip().lower().removeprefix("https://").removeprefix("http://").rstrip("/")
    # No certificate is issued for a bare word or an IP address.
    if not re.fullmatch(r"([a-z0-9-]+\.)+[a-z][a-z0-9-]*", domain):
        raise click.UsageError("HTTPS needs a domain's name, with no port. See docs/web.md.")
    if domain.endswith(".ts.net"):
        click.echo("Tailscale serves that name, once you run there: sudo tailscale serve --bg 8420")
        return {"web_domain": domain, "web_caddy": False}
    return {"web_domain": domain}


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
