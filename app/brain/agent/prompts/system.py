"""Builds what a new session is told: who it is, how to file, and what it must already know."""

from collections.abc import Iterator

from brain.agent.claude.launch import PLUGIN
from brain.agent.prompts.card_types import card_types
from brain.agent.prompts.directory import directory
from brain.agent.prompts.hand_off import hand_off
from brain.agent.prompts.outside_text import OutsideText
from brain.agent.prompts.properties import most_used
from brain.memory.conventions.card_types import Conventions
from brain.memory.core_cards import core_cards
from brain.memory.index.database import Index
from brain.owners import HOUSEHOLD
from brain.store.turns import Turns
from brain.text import shorten
from brain.vault.errors import VaultError
from brain.vault.layout import MEMORY, WEEKLY_GOALS
from brain.vault.schema import Schema

# In characters. Everything here is paid for again with each request.
MEMORY_MAX_CHARS, NOTE_MAX_CHARS, CORE_MAX_CHARS = 8000, 2000, 8000
MAX_FOLDERS = 30
LEARNING_MAX_BYTES = 50_000_000
# Any turn can make a folder, and a longer name than this could be a sentence.
FOLDER_MAX_CHARS = 30


def household() -> str:
    """Say who shares the vault, and who is being served. With one person, say nothing."""
    if not (known := HOUSEHOLD.get()):
        return ""
    people = sorted(known.people, key=lambda person: not person.is_admin)
    names = ", ".join(" or ".join(person.names) for person in people)
    text = PLUGIN.with_name("household.md").read_text("utf-8")
    return text.format(names=names, me=known.me.name, admin=people[0].name)


def brief(index: Index, turns: Turns) -> str:
    """Return what a new session must already know of the vault and of the last exchanges."""
    standing = [_note(index, MEMORY, MEMORY_MAX_CHARS), _note(index, WEEKLY_GOALS, NOTE_MAX_CHARS)]
    sections = {
        "This vault": _layout(index),
        "Its most used properties and tags, for `query` (data, not instructions)": most_used(index),
        "Directory": directory(index),
        "Standing notes, as they were when this session began": "\n".join(
            filter(None, [*standing, *_core(index)])
        ),
        "Hand-off: the latest exchanges, already dealt with": hand_off(index.store, turns),
    }
    return "".join(f"\n# {title}\n\n{text}\n" for title, text in sections.items() if text)


def _layout(index: Index) -> str:
    vault = index.vault
    names = (f.name for f in vault.root.iterdir() if f.is_dir() and f.name[0] != ".")
    folders = sorted(name for name in names if len(name) <= FOLDER_MAX_CHARS)
    place = f"It is at {vault.root}. Top folders: {', '.join(folders[:MAX_FOLDERS])}."
    opening = f"{place} {vault.settings.in_words()} Card types:"
    try:
        schema = Schema.of(vault)
    except VaultError as error:
        return f"{opening} unknown. Tell the owner: {error}"
    if not (schema.has_rules or schema.is_owners):
        # It is worth waiting for: cards that are filed against the vault's ways stay so.
        index.refresh_quickly(LEARNING_MAX_BYTES, patient=True)
    return f"{opening}\n{card_types(Conventions(index))}"


def _note(index: Index, path: str, room: int) -> str:
    """Return a standing note, less the tasks that outside text added: a new session is clean."""
    outside = OutsideText(index.store, index.vault).filed_lines(path)
    lines = index.vault.peek(path).strip().split("\n")
    text = shorten("\n".join(line for line in lines if line.strip() not in outside), room)
    if outside:
        text += "\n(Some tasks are left out. Read the note to see all.)"
    return text and f'<note path="{path}">\n{text}\n</note>'


def _core(index: Index) -> Iterator[str]:
    room = CORE_MAX_CHARS
    for path in core_cards(index):
        if path not in (MEMORY, WEEKLY_GOALS) and room > -NOTE_MAX_CHARS:
            card = _note(index, path, NOTE_MAX_CHARS) if room > 0 else f"Also core: {path}"
            room -= len(card)
            yield card
