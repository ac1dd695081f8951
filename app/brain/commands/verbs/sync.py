"""Asks the sync unit for a sync, and takes the answer to a question that stopped one."""

from brain.commands.base import Command, Group, Reply, stale_button
from brain.home import Home
from brain.store import Bell
from brain.store.requests import Request
from brain.sync.status import ASKERS


def run(home: Home, request: Request) -> Reply:
    i18n, store = home.i18n, home.store
    if not home.settings.vault_git_remote:
        return Reply(i18n.gettext("There is no git remote. Set VAULT_GIT_REMOTE to sync."))
    choice, _, question = request.argument.lower().partition(" ")
    with store.transaction():
        if choice and not home.sync.answer(question, remove=choice == "remove"):
            return stale_button(i18n)
        ASKERS.set(store, [*ASKERS.get(store), request.address])
        store.ring(Bell.SYNC)
    if store.has_listener(Bell.SYNC):
        return Reply(spent=True)
    return Reply(i18n.gettext("Sync is down. It will run when it is back."), spent=True)


COMMAND = Command(
    run,
    lambda i18n: i18n.gettext("Sync the vault now"),
    takes=r"(keep|remove) [0-9a-f]{12}",
    group=Group.NOTES,
)
