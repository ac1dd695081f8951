"""`brain-alert@`: tells the admin that systemd gave up on a unit. It works with the bot dead."""

import logging
import os
import socket

import httpx

from brain import settings
from brain.errors import BrainError
from brain.locales import catalogue
from brain.units.logs import start_logging

log = logging.getLogger(__name__)


def main() -> None:
    loaded = settings.load()
    start_logging("alert", loaded.secrets)
    unit = os.environ.get("MONITOR_UNIT", "brain")
    log.error("%s has failed", unit)
    if not (loaded.telegram_bot_token and loaded.admin):
        return
    # No database here: it may be the very thing that is broken.
    text = catalogue(loaded.brain_lang).gettext(
        "{unit} on {host} has stopped ({result}). See why with: journalctl -u {unit}"
    )
    result = os.environ.get("MONITOR_SERVICE_RESULT", "failed")
    text = text.format(unit=unit, host=socket.gethostname(), result=result)
    url = f"{loaded.telegram_api_url}/bot{loaded.telegram_bot_token.get_secret_value()}/sendMessage"
    try:
        with httpx.Client(transport=httpx.HTTPTransport(retries=5), timeout=20) as client:
            client.post(url, data={"chat_id": loaded.admin, "text": text}).raise_for_status()
    except httpx.HTTPError as error:
        raise BrainError(f"The alert was not delivered ({type(error).__name__}).") from None
