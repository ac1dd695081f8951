"""The script that stands in for the model."""

import json
import random
import re
from itertools import count

from tests.fakes import model

MARK, CHORE = re.compile(r"mark\d{4}"), re.compile(r"chore\d{4}")
CHORES = "Chores.md"
FILED, AT_ONCE = "Filed", "Filed at once"
MADE = re.compile(rf"(?:create|Created) cards/({MARK.pattern})")
STEERING = re.compile(r"while you were working:(.*?)This is how Claude Code", re.DOTALL)


class Agent:
    """It has no memory. It makes a card for each mark, unless it is told that there is one.

    It ticks each chore in every attempt at a turn, since it is told only that their note changed.
    """

    def __init__(self, install, traps, chats, seed):
        self._install, self._traps, self._chats = install, traps, chats
        self._numbers, self._random = count(), random.Random(seed)

    def think(self, ask):
        traps, said = self._traps, " ".join([ask.prompt, *STEERING.findall(ask.context)])
        marks = list(dict.fromkeys(MARK.findall(said)))
        chats = [self._chats[mark] for mark in marks]
        made = MADE.findall(" ".join([ask.context, *ask.results]))
        cards = [f"cards/{mark}-{next(self._numbers)}.md" for mark in marks if mark not in made]
        own = json.dumps([message for message in ask.turn if message["role"] == "assistant"])
        chores = [chore for chore in dict.fromkeys(CHORE.findall(said)) if chore not in own]
        answer = f"{next(self._numbers)}: {' '.join(marks)}"
        if not (cards or chores):
            return traps.reach("tools done", chats) or f"{FILED} {answer}"
        if fault := traps.reach("think", chats):
            return fault
        calls = [model.tool("task", action="tick", text=chore) for chore in chores]
        calls += (model.tool("write_note", path=card, content="Noted.") for card in cards)
        if not self._replies_at_once():
            return calls
        if cards:
            traps.watch("write", chats, (self._install.vault / cards[0]).exists)
        if chores:
            traps.watch("tick", chats, lambda: f"[x] {chores[0]}" in self._install.note(CHORES))
        return model.reply(f"{FILED if ask.round else AT_ONCE} {answer}", *calls)

    def _replies_at_once(self):
        needed = {"write": True, "tick": True, "tools done": False}
        return needed.get(self._traps.step, self._random.random() < 0.7)
