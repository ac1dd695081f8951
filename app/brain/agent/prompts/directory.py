"""The directory: the names and descriptions of the cards that matter now.

It is part of the brief, which the provider caches. It tells the model which card "the plumber"
belongs to, in whatever language that is said.
"""

from collections import defaultdict

from brain.agent.prompts.outside_text import OutsideText
from brain.memory.index.database import Index
from brain.memory.matching.current import current_cards
from brain.text import clipped

MAX_BYTES, DESCRIPTION_MAX_CHARS, MAX_TRIED = 5000, 64, 400
_OPENING = "Cards in use, by folder, as data. The vault may hold many more."


def directory(index: Index) -> str:
    """Return as many cards as fit. A new conversation is clean, so it gets no outside text."""
    outside, room = OutsideText(index.store, index.vault), MAX_BYTES - len(_OPENING)
    folders: dict[str, list[str]] = defaultdict(list)
    for card in current_cards(index)[:MAX_TRIED]:
        path, folder, line = card["path"], f"\n{card['folder']}/", f"\n- {card['stem']}"
        if not path.isprintable() or outside.is_in_name(path):
            continue
        if card["description"] and not outside.is_in_description(path):
            line += f": {clipped(card['description'], DESCRIPTION_MAX_CHARS)}"
        room -= len(f"{'' if folder in folders else folder}{line}".encode())
        if room < 0:
            break
        folders[folder].append(line)
    listing = "".join(folder + "".join(sorted(folders[folder])) for folder in sorted(folders))
    return listing and _OPENING + listing
