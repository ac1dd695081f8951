import time

from brain import alerts
from brain.agent.backlog import PAUSE, Backlog
from brain.agent.model_choice import ModelChoice
from brain.agent.turns import CHAT, Cause, Turns
from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store import bell


def summary(home: Home) -> str:
    words, store = home.words, home.store
    today = home.vault.daily_note(home.local(time.time()).date())
    entries = store.value("SELECT count(*) FROM entries WHERE note = ?", today)
    lines = [
        _state(home),
        words.ngettext("{count} entry today", "{count} entries today", entries),
        words.gettext("Waiting to be filed: {count}", count=Backlog(store).count()),
        words.gettext("Model: {name}", name=ModelChoice(home).name),
        *(f"⚠️ {fault}" for fault in alerts.standing(store)),
    ]
    return "\n".join(lines)


def _state(home: Home) -> str:
    words, store = home.words, home.store
    if not bell.ring(store.socket_dir / "session"):
        return words.gettext("The session is down. Messages are still saved.")
    if Turns(store, CHAT).current():
        return words.gettext("Working.")
    match store.recall(PAUSE, {}).get("why"):
        case None:
            return words.gettext("Ready.")
        case Cause.LOGGED_OUT:
            return words.gettext("Waiting for a login.")
        case Cause.LIMITED:
            return words.gettext("Waiting for the usage limit to reset.")
    return words.gettext("The session is down. Messages are still saved.")


COMMAND = Command(
    lambda home, _: Reply(summary(home)), lambda words: words.gettext("What is going on")
)
