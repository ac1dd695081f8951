"""Sends a one-time link to the web app. `/web revoke` ends every sign-in and token."""

from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.sign_ins import LINK_MINUTES
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.text import code


def run(home: Home, request: Request) -> Reply:
    i18n, sign_ins = home.i18n, home.sign_ins
    if request.argument:
        count = sign_ins.revoke("all", request.address)
        return Reply(i18n.gettext("Sign-ins, links and tokens revoked: {count}.", count=count))
    buttons = []
    if sign_ins.visible_to(request.address):
        buttons.append([Button(i18n.gettext("Sign out everywhere"), "web revoke")])
    parts = [
        i18n.gettext("This link signs you in once, within {count} minutes:", count=LINK_MINUTES),
        sign_ins.link(request.address),
    ]
    if home.settings.is_server and not home.settings.web_url:
        tunnel = code(f"ssh -NL {sign_ins.port}:127.0.0.1:{sign_ins.port} SERVER")
        text = i18n.gettext(
            "It needs a tunnel: {tunnel}. To open it from anywhere, set `web_domain` and deploy.",
            tunnel=tunnel,
        )
        parts.append(text)
    return Reply("\n\n".join(parts), buttons)


COMMAND = Command(
    run, lambda i18n: i18n.gettext("Open the web app"), takes="revoke", group=Group.NOTES
)
