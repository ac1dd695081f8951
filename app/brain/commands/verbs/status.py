import time

from brain import alerts
from brain.agent.chat.backlog import PAUSE, Backlog
from brain.agent.models.choice import ModelChoice
from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store import bell
from brain.store.turns import CHAT, Cause, Turns


def summary(home: Home) -> str:
    i18n, store = home.i18n, home.store
    today = home.vault.daily_note(home.local(time.time()).date())
    entries = store.value("SELECT count(*) FROM entries WHERE note = ?", today)
    lines = [
        _state(home),
        i18n.ngettext("{count} entry today", "{count} entries today", entries),
        i18n.gettext("Waiting to be filed: {count}", count=Backlog(store).count()),
        i18n.gettext("Model: {name}", name=ModelChoice(home).name),
        *(f"⚠️ {fault}" for fault in alerts.standing(store)),
    ]
    return "\n".join(lines)


def _state(home: Home) -> str:
    i18n, store = home.i18n, home.store
    if not bell.ring(store.socket_dir / "session"):
        return i18n.gettext("The session is down. Messages are still saved.")
    if Turns(store, CHAT).current():
        return i18n.gettext("Working.")
    match store.recall(PAUSE, {}).get("why"):
        case None:
            return i18n.gettext("Ready.")
        case Cause.LOGGED_OUT:
            return i18n.gettext("Waiting for a login.")
        case Cause.LIMITED:
            return i18n.gettext("Waiting for the usage limit to reset.")
    return i18n.gettext("The session is down. Messages are still saved.")


COMMAND = Command(
    lambda home, _: Reply(summary(home)), lambda i18n: i18n.gettext("What is going on")
)
