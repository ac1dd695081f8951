"""Lists what "Always" was pressed for, and takes it back."""

from brain.agent.gate.grants import Grants
from brain.commands.base import Command, Group, Reply, stale_button
from brain.home import Home
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.text import code


def run(home: Home, request: Request) -> Reply:
    i18n, store = home.i18n, home.store
    lines = []
    if request.argument.lower() in ("bypass", "off", "on"):
        text = i18n.gettext(
            "The gate is always on. Without it, any forward or web page could use your shell and "
            "read your notes. Press Always under a question to be spared that one."
        )
        return Reply(text)
    if request.argument:
        if not Grants(store).revoke(int(request.argument.split()[-1])):
            return stale_button(i18n)
        lines.append(i18n.gettext("Revoked."))
    grants = Grants(store).all()
    if grants:
        lines += [i18n.gettext("Always allowed:"), ""]
    else:
        lines.append(i18n.gettext("Nothing is always allowed."))
    buttons = []
    for number, grant in enumerate(grants, 1):
        lines.append(f"{number}. {code(grant.rule)}")
        label = i18n.gettext("Revoke {number}", number=number)
        buttons.append(Button(label, f"permissions revoke {grant.id}"))
    rows = [buttons[start : start + 3] for start in range(0, min(len(buttons), 90), 3)]
    return Reply("\n".join(lines), rows, spent=True)


COMMAND = Command(
    run,
    lambda i18n: i18n.gettext("What is always allowed"),
    takes=r"revoke \d{1,9}|bypass|off|on",
    group=Group.SYSTEM,
)
