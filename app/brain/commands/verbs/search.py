import re

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.markup import code
from brain.store.requests import Request

HITS, SNIPPET = 5, 240


def run(home: Home, request: Request) -> Reply:
    from brain.agent.code_search import search_code
    from brain.memory.index import index_of
    from brain.memory.search import search

    words = home.words
    if not request.argument.strip():
        return Reply(words.gettext("Say what to look for, as in /search dentist last week"))
    index_of(home).watch()
    found = []
    for hit in search(home, request.argument, HITS):
        text = hit.snippet if len(hit.snippet) <= SNIPPET else f"{hit.snippet[:SNIPPET]}…"
        place = code(f"{hit.path} › {hit.heading}" if hit.heading else hit.path)
        found.append(f"{place}\n{'> ' * hit.quoted}{_as_text(text.lstrip('> '))}")
    for line in search_code(home.settings, request.argument):
        found.append(f"{code(line.place)}\n{code(line.text or ' ')}")
    return Reply("\n\n".join(found) or words.gettext("Nothing found."))


def _as_text(snippet: str) -> str:
    snippet = re.sub(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", snippet)
    return re.sub(r"([\\`*_\[\]<>~|$&]|^[#+-])", r"\\\1", snippet)


COMMAND = Command(run, lambda words: words.gettext("Find notes, without the model"))
