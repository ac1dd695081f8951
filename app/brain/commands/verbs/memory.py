from brain.commands.base import Command, Reply
from brain.home import Home
from brain.markup import code
from brain.store.requests import Request
from brain.vault import frontmatter
from brain.vault.layout import MEMORY

MOST_CARDS = 50


def run(home: Home, request: Request) -> Reply:
    from brain.agent.brief import MEMORY_ROOM, shorten
    from brain.memory.core import core_cards
    from brain.memory.index import index_of

    index_of(home).watch()
    words = home.words
    text = frontmatter.split(home.vault.peek(MEMORY))[1].strip()
    parts = [code(MEMORY), shorten(text, MEMORY_ROOM) or words.gettext("It is empty.")]
    if cards := [code(path) for path in core_cards(home) if path != MEMORY][:MOST_CARDS]:
        notes = ", ".join(cards)
        parts.append(words.gettext("Core cards: {notes}", notes=notes))
    return Reply("\n\n".join(parts))


COMMAND = Command(
    run, lambda words: words.gettext("What I know in every conversation"), takes_no_text=True
)
