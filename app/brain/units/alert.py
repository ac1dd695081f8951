"""`brain-alert@`: tells the admin that systemd gave up on a unit. It works with the bot dead."""

import logging
import os
import socket
import sqlite3
from contextlib import suppress

from brain import bots, settings
from brain.channels.capabilities import ChannelName
from brain.errors import BrainError, Reported
from brain.home import Home
from brain.locales import catalogue
from brain.settings import Settings
from brain.store.origin import Address
from brain.units.runtime.logs import start_logging

log = logging.getLogger(__name__)


def main() -> None:
    loaded = settings.load()
    start_logging("alert", loaded.secrets)
    unit = os.environ.get("MONITOR_UNIT", "brain")
    if os.environ.get("MONITOR_EXIT_STATUS") == str(Reported.exit_code):
        return None
    log.error("%s has failed", unit)
    try:
        home = Home.open(loaded, seed=False)
        admin, text = home.owners.admin, _text(home.i18n.language, unit)
        fault = unit.removesuffix(".service")
        if not loaded.bots:
            return home.alerts.report(fault, text)  # For the web app or a terminal to show.
        due = admin.channel in loaded.bots and home.alerts.take_due(fault, text, admin)
    except (BrainError, sqlite3.Error):
        # The database may be the very thing that is broken.
        _send(loaded, _listed_admin(loaded), _text(loaded.brain_lang, unit))
        return None
    try:
        _send(loaded, admin if due else None, text)
    except BrainError:
        with suppress(sqlite3.Error):
            home.alerts.not_told(fault)
        raise


def _text(language: str, unit: str) -> str:
    text = catalogue(language).gettext(
        "{unit} on {host} has stopped ({result}). See why with: journalctl -u {unit}"
    )
    result = os.environ.get("MONITOR_SERVICE_RESULT", "failed")
    return text.format(unit=unit, host=socket.gethostname(), result=result)


def _listed_admin(loaded: Settings) -> Address | None:
    if loaded.admin and ChannelName.TELEGRAM in loaded.bots:
        return Address(ChannelName.TELEGRAM, loaded.admin)
    listed = (Address(name, user) for name in loaded.bots for user in loaded.listed_users[name])
    return next(listed, None)


def _send(loaded: Settings, to: Address | None, text: str) -> None:
    if to:
        bots.bot(loaded, to.channel).send(to.chat, text)
