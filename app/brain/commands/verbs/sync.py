"""Asks the sync unit for a sync, and takes the answer to "remove all these files?"."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store import bell
from brain.store.requests import Request
from brain.sync import service
from brain.sync.exchange import answer_removal


def run(home: Home, request: Request) -> Reply:
    i18n, store = home.i18n, home.store
    if not home.settings.vault_git_remote:
        return Reply(i18n.gettext("There is no git remote. Set VAULT_GIT_REMOTE to sync."))
    choice, _, name = request.argument.partition(" ")
    with store.transaction():
        if choice in ("keep", "remove"):
            if name != store.recall(service.QUESTION):
                return Reply(toast=i18n.gettext("This button is no longer valid."), spent=True)
            answer_removal(store, name, remove=choice == "remove")
        store.remember(service.ASKERS, [*store.recall(service.ASKERS, []), request.origin])
    if bell.ring(store.socket_dir / service.BELL):
        return Reply(spent=True)
    return Reply(i18n.gettext("Sync is down. It will run when it is back."), spent=True)


COMMAND = Command(run, lambda i18n: i18n.gettext("Sync the vault now"))
