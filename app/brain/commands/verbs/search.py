import re

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.markup import code
from brain.store.requests import Request

HITS, SNIPPET = 6, 240


def run(home: Home, request: Request) -> Reply:
    from brain.agent.finding import CodeHit, find
    from brain.memory.index import index_of

    words = home.words
    if not request.argument.strip():
        return Reply(words.gettext("Say what to look for, as in /search dentist last week"))
    index_of(home).watch()
    found, lines = find(home, request.argument, HITS), []
    for hit in found.hits:
        text = hit.snippet if len(hit.snippet) <= SNIPPET else f"{hit.snippet[:SNIPPET]}…"
        place = code(f"{hit.path} › {hit.heading}" if hit.heading else hit.path)
        text = code(text or " ") if isinstance(hit, CodeHit) else _as_text(text.lstrip("> "))
        lines.append(f"{place}\n{'> ' * hit.quoted}{text}")
    lines = lines or [words.gettext("Nothing found.")]
    if not found.is_whole:
        lines.append(words.gettext("Part of the workspace could not be searched."))
    return Reply("\n\n".join(lines))


def _as_text(snippet: str) -> str:
    snippet = re.sub(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", snippet)
    return re.sub(r"([\\`*_\[\]<>~|$&]|^[#+-])", r"\\\1", snippet)


COMMAND = Command(run, lambda words: words.gettext("Find notes, without the model"))
