"""Asks the sync unit for a sync, and takes the answer to "remove all these files?"."""

from brain import syncing
from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store import bell
from brain.store.requests import Request
from brain.vault.sync.exchange import answer_removal


def run(home: Home, request: Request) -> Reply:
    words, store = home.words, home.store
    if not home.settings.vault_git_remote:
        return Reply(words.gettext("There is no git remote. Set VAULT_GIT_REMOTE to sync."))
    choice, _, name = request.argument.partition(" ")
    with store.transaction():
        if choice in ("keep", "remove"):
            if name != store.recall(syncing.QUESTION):
                return Reply(toast=words.gettext("This button is no longer valid."), spent=True)
            answer_removal(store, name, remove=choice == "remove")
        store.remember(syncing.ASKERS, [*store.recall(syncing.ASKERS, []), request.origin])
    if bell.ring(store.socket_dir / syncing.BELL):
        return Reply(spent=True)
    return Reply(words.gettext("Sync is down. It will run when it is back."), spent=True)


COMMAND = Command(run, lambda words: words.gettext("Sync the vault now"))
