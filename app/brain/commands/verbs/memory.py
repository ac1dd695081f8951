"""Shows `MEMORY.md` and lists the core cards, which every conversation is given."""

from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.store.requests import Request
from brain.text import code
from brain.vault.layout import MEMORY
from brain.vault.markdown import frontmatter
from brain.vault.reading.buttons import mentioned_buttons

MAX_CARDS = 50


def run(home: Home, request: Request) -> Reply:
    from brain.agent.prompts.system import MEMORY_MAX_CHARS
    from brain.memory.core_cards import core_cards
    from brain.text import shorten

    home.index.watch()
    i18n = home.i18n
    text = frontmatter.split(home.vault.peek(MEMORY))[1].strip()
    parts = [code(MEMORY), shorten(text, MEMORY_MAX_CHARS) or i18n.gettext("It is empty.")]
    if cards := [code(path) for path in core_cards(home.index) if path != MEMORY]:
        notes = ", ".join(cards[:MAX_CARDS])
        if (more := len(cards) - MAX_CARDS) > 0:
            notes += " " + i18n.gettext("… and {count} more", count=more)
        parts.append(i18n.gettext("Core cards: {notes}", notes=notes))
    return Reply("\n\n".join(parts), mentioned_buttons(i18n, text, [MEMORY] if text else []))


COMMAND = Command(
    run, lambda i18n: i18n.gettext("What I know in every conversation"), group=Group.NOTES
)
