"""Compares what was sent with what the vault, the search and the chats have."""

import json
import time
from collections import Counter

from tests.bench.chaos.agent import MARK


def count(install, owner, answers, patience):
    vault, marks = install.vault, owner.chats
    entries = Counter(MARK.findall(install.daily))
    cards = Counter(card.name[:8] for card in vault.glob("cards/*.md"))
    saved = Counter(file.read_bytes() for file in vault.glob("attachments/*/[!.]*"))
    # A receipt names cards too, so only the agent's own line counts.
    answered = {mark for answer in answers for mark in MARK.findall(answer.splitlines()[0])}
    unmarked = Counter(answer for answer in answers if "already" not in answer)
    return {
        "lost": [mark for mark in marks if not (entries[mark] and cards[mark])]
        + [content[-20:] for content in owner.files if not saved[content]],
        "filed twice": [mark for mark in marks if entries[mark] > 1 or cards[mark] > 1]
        + [content[-20:] for content in owner.files if saved[content] > 1],
        "unanswered": [mark for mark in marks if mark not in answered]
        + [name for name, is_shown in owner.taps.items() if not is_shown],
        "repeated without a warning": [text for text, times in unmarked.items() if times > 1],
        "tasks not ticked exactly once": list(_wrong_tasks(install, owner)),
        "photos not found by their words": _unread_photos(install, owner.receipts, patience),
    }


def _wrong_tasks(install, owner):
    """A ticked task is done, and has one open successor if it repeats. Any other is as it was."""
    for name, (path, line) in owner.tasks.items():
        lines = [each for each in install.note(path).splitlines(keepends=True) if name in each]
        if name in owner.ticked or name in owner.taps:
            is_right = sorted(each[3] for each in lines) == [*" " * ("🔁" in line), "x"]
        else:
            is_right = lines == [line]
        if not is_right:
            yield lines or name


def _unread_photos(install, receipts, patience):
    def is_found(word):
        hits = json.loads(install.cli("search", "--json", word).stdout)
        return receipts[word] in [(install.vault / hit["path"]).read_bytes() for hit in hits]

    left, deadline = list(receipts), time.monotonic() + patience
    while (left := [word for word in left if not is_found(word)]) and time.monotonic() < deadline:
        time.sleep(1)
    return left
