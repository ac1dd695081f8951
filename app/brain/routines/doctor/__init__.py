"""The doctor: tries each part of the installation, and names the fix for each that fails."""

import asyncio
import logging
import time
from typing import NamedTuple

from brain import bot_api
from brain.errors import BrainError
from brain.home import Home
from brain.routines.doctor.checks import FIRST_VISIT, Check, all_checks
from brain.store.origin import Channel

GREETED = "doctor:greeted"
log = logging.getLogger(__name__)


class Report(NamedTuple):
    healthy: bool
    text: str


async def examine(home: Home) -> Report:
    i18n = home.i18n
    if not home.store.recall(FIRST_VISIT):
        home.store.remember(FIRST_VISIT, time.time())
    findings = await asyncio.gather(*(_try(home, *check) for check in all_checks(i18n).items()))
    faults = [line for well, line in findings if not well]
    if faults:
        title = i18n.ngettext(
            "🔴 {count} thing needs your attention.",
            "🔴 {count} things need your attention.",
            len(faults),
        )
    else:
        title = i18n.gettext("🟢 All is well.")
    fine = [line for well, line in findings if well and line]
    return Report(not faults, "\n".join([title, "", *faults, *fine]))


def send(home: Home, report: str) -> None:
    """Straight to the admin, since the bot may be what is broken. The first one says hello."""
    if home.admin.channel is not Channel.TELEGRAM:
        return
    if not home.store.recall(GREETED):
        hello = home.i18n.gettext("Hello! I am your second brain. Send me anything, or /help.")
        report = f"{hello}\n\n{report}"
    plain = report.replace("`", "")[:4000]
    bot_api.call(home.settings, "sendMessage", chat_id=home.admin.chat, text=plain)
    home.store.remember(GREETED, True)


async def _try(home: Home, name: str, check: Check) -> tuple[bool, str]:
    try:
        found = await asyncio.to_thread(check, home)
    except BrainError as error:
        return False, f"🔴 {name}: {error}"
    except Exception:
        log.exception("the check %s failed", check.__name__)
        return False, f"🔴 {name}: {home.i18n.gettext('That did not work. The log says why.')}"
    return True, f"✓ {name}: {found}" if found else ""
