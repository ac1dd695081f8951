"""From Markdown to messages that Telegram accepts."""

from typing import Any, NamedTuple

from telegramify_markdown import convert, split_entities

# Telegram's 4096, less room for the mark on a possible repeat.
LONGEST = 4000


class Part(NamedTuple):
    text: str
    entities: list[dict[str, Any]]


def render(markdown: str) -> list[Part]:
    pieces = split_entities(*convert(markdown), LONGEST)
    return [Part(text, [entity.to_dict() for entity in entities]) for text, entities in pieces]
