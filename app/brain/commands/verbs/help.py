"""Lists the commands in groups, with a short introduction for the channel."""

from brain import commands
from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    i18n = home.i18n
    if request.address.capabilities.is_interactive:
        menu = commands.interactive_menu(i18n)
        intro = i18n.gettext(
            "Enter sends. Alt-Enter or Ctrl-J starts a new line. Tab completes /commands and "
            "@files. Ctrl-C stops the work in progress."
        )
    else:
        menu = commands.menu(i18n)
        intro = i18n.gettext(
            "Send me text, voice, photos, files or forwards. I keep each in today's note, file it "
            "in your vault and find it again when you ask. While I work, write to steer me, or say "
            "“stop”."
        )
    titles = {
        Group.EVERYDAY: i18n.gettext("Every day"),
        Group.NOTES: i18n.gettext("Your notes"),
        Group.CONVERSATION: i18n.gettext("The conversation"),
        Group.PROJECTS: i18n.gettext("Plans and project folders"),
        Group.SYSTEM: i18n.gettext("The system"),
    }
    sections = {group: f"**{title}**" for group, title in titles.items()}
    for name, summary in menu.items():
        sections[commands.group_of(name)] += f"\n/{name} – {summary}"
    return Reply("\n\n".join([intro, *sections.values()]))


COMMAND = Command(run, lambda i18n: i18n.gettext("What I can do"))
