"""Lists what "Always" was pressed for, and takes it back."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.markup import code
from brain.store.outbox import Button
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    words, store = home.words, home.store
    lines = []
    if request.argument.startswith("revoke "):
        if not store.run("DELETE FROM grants WHERE id = ?", request.argument.split()[-1]):
            stale = words.gettext("This button is no longer valid.")
            return Reply(toast=stale, spent=True)
        lines.append(words.gettext("Revoked."))
    grants = store.rows("SELECT * FROM grants ORDER BY id")
    if grants:
        lines += [words.gettext("Always allowed:"), ""]
    else:
        lines.append(words.gettext("Nothing is always allowed."))
    buttons = []
    for number, grant in enumerate(grants, 1):
        lines.append(f"{number}. {code(grant['rule'])}")
        label = words.gettext("Revoke {number}", number=number)
        buttons.append(Button(label, f"permissions revoke {grant['id']}"))
    rows = [buttons[start : start + 3] for start in range(0, min(len(buttons), 90), 3)]
    return Reply("\n".join(lines), rows, spent=True)


COMMAND = Command(run, lambda words: words.gettext("What is always allowed"))
