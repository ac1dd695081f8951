"""A mixed stream of messages, while each process is killed at each step and each service fails.

python -m tests.bench.chaos [MESSAGES [KILLS [SEED]]]
"""

import json
import random
import re
import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from itertools import count, cycle, islice, product
from pathlib import Path

from tests.capture import samples
from tests.fakes import deepgram, discord, model, telegram
from tests.fakes.server import Hangup, wait_for
from tests.install import Install

UNITS = ("bot", "discord", "session", "pane", "tmux", "claude")
STEPS = ("confirm", "download", "transcribe", "think", "tools done", "send")
KINDS = ("text", "photo", "document", "album", "forward", "paste", "contact", "edit", "voice")
DISCORD_KINDS = ("text", "files", "forward", "edit", "voice")
MARK = re.compile(r"mark\d{4}")
MADE = re.compile(rf"(?:create|Created) cards/({MARK.pattern})")
STEERING = re.compile(r"while you were working:(.*?)This is how Claude Code", re.DOTALL)
IDLE = """SELECT NOT EXISTS (SELECT 1 FROM entries WHERE filed < revision OR written < revision)
    AND NOT EXISTS (SELECT 1 FROM files WHERE step IS NOT NULL)
    AND NOT EXISTS (SELECT 1 FROM outbox WHERE sent_at IS NULL)"""


class Chaos:
    """Each message holds a mark, which must end in one entry, one card and an answer.

    One message in three comes through Discord, and so does each that springs a trap for its unit.
    """

    def __init__(self, install, seed):
        self.install, self.telegram, self.random = install, install.telegram, random.Random(seed)
        self.discord = install.add_discord()
        self.marks, self.files, self.kills, self.faults = [], [], Counter(), 0
        self._cards, self._dates = count(), count(int(time.time()) - 20_000, 5)
        self._lock, self._trap, self._sprung = threading.Lock(), None, threading.Event()
        self._failing = {"transcribe": [], "think": []}
        before = self.telegram.before
        before["getUpdates"] = lambda call: "offset" in call and self._reach("confirm", "discord")
        before["download"] = lambda _: self._reach("download", "discord")
        before["sendMessage"] = lambda _: self._reach("send", "discord")
        for route, step in {"react": "confirm", "download": "download", "send": "send"}.items():
            self.discord.before[route] = lambda _, step=step: self._reach(step, "bot")
        install.deepgram.before = lambda _: self._reach("transcribe")
        install.model.default = self._think

    def run(self, messages, kills):
        """`kills` are pairs of a unit and the step at which it dies."""
        kinds = cycle(self.random.sample(KINDS, len(KINDS)))
        discord_kinds = cycle(self.random.sample(DISCORD_KINDS, len(DISCORD_KINDS)))
        faults = cycle(self.random.sample(self._faults(), len(self._faults())))
        for number, kill in enumerate(kills, 1):
            self._sprung.clear()
            self._trap = kill
            for _ in range(2):
                next(faults)()
                self.faults += 1
            # A recording passes every step.
            (self._send_on_discord if kill[0] == "discord" else self._send)("voice")
            while len(self.marks) < messages * number / len(kills):
                if len(self.marks) % 3:
                    self._send(next(kinds))
                else:
                    self._send_on_discord(next(discord_kinds))
                time.sleep(self.random.random() / 20)
            assert self._sprung.wait(600), f"no message reached {kill}"
        with suppress(AssertionError):  # The tally says what is missing.
            wait_for(self._idle, 120 + messages)
        return self.tally()

    def tally(self):
        vault = self.install.vault
        entries = Counter(MARK.findall(self.install.daily))
        cards = Counter(card.name[:8] for card in vault.glob("cards/*.md"))
        saved = Counter(file.read_bytes() for file in vault.glob("attachments/*/[!.]*"))
        texts = [sent["text"] for sent in self.telegram.sent]
        texts += (sent["content"] for sent in self.discord.sent)
        answers = [text for text in texts if text.startswith("Filed")]
        answered = set(MARK.findall("".join(answers)))
        unmarked = Counter(answer for answer in answers if "already" not in answer)
        return {
            "lost": [mark for mark in self.marks if not (entries[mark] and cards[mark])]
            + [content[-20:] for content in self.files if not saved[content]],
            "filed twice": [mark for mark in self.marks if entries[mark] > 1 or cards[mark] > 1]
            + [content[-20:] for content in self.files if saved[content] > 1],
            "unanswered": [mark for mark in self.marks if mark not in answered],
            "repeated without a warning": [text for text, times in unmarked.items() if times > 1],
        }

    def _idle(self):
        time.sleep(0.2)
        # Discord keeps no queue that would show what we have yet to fetch.
        has_all = set(MARK.findall(self.install.daily)) >= set(self.marks)
        return has_all and not self.telegram.pending and self.install.query(IDLE)[0][0]

    def _reach(self, step, spared=None):
        """A service has a request of this step in hand. Return its fault, if it is to fail.

        The unit that is `spared` is the other chat's, which has no part in the request.
        """
        with self._lock:
            is_sprung = self._trap and self._trap[1] == step and self._trap[0] != spared
            unit = self._trap[0] if is_sprung else None
            self._trap = None if unit else self._trap
            fault = self._failing[step].pop() if self._failing.get(step) else None
        if unit:
            self.install.kill(unit)
            self.kills[unit] += 1
            self._sprung.set()
            # Dying before it confirms, the bot is served the same updates again.
            return Hangup() if step == "confirm" else fault
        return fault

    def _think(self, ask):
        """An agent with no memory: it makes a card for each mark, unless told that it has one."""
        said = " ".join([ask.prompt, *STEERING.findall(ask.context)])
        marks = list(dict.fromkeys(MARK.findall(said)))
        made = MADE.findall(" ".join([ask.context, *ask.results]))
        new = [mark for mark in marks if mark not in made]
        if not new:
            return self._reach("tools done") or f"Filed {next(self._cards)}: {' '.join(marks)}"
        return self._reach("think") or [
            model.tool("write_note", path=f"cards/{mark}-{next(self._cards)}.md", content="Noted.")
            for mark in new
        ]

    def _faults(self):
        fail, broken = self.telegram.fail, telegram.error(502, "Bad Gateway")
        return [
            lambda: fail("getUpdates", broken, telegram.LOSE_ANSWER),
            lambda: (fail("getFile", broken), fail("download", Hangup())),
            lambda: fail("sendMessage", telegram.LOSE_ANSWER, broken),
            lambda: fail("sendMessage", telegram.error(429, "Too Many Requests", retry_after=1)),
            lambda: self.discord.disconnect(),
            lambda: self.discord.disconnect(forget=True),
            lambda: self.discord.fail("history", discord.error(503, "Service Unavailable")),
            lambda: self.discord.fail("download", Hangup(), discord.error(502, "Bad Gateway")),
            lambda: self.discord.fail("send", telegram.LOSE_ANSWER, discord.too_fast(0.5)),
            lambda: self._failing["transcribe"].append(deepgram.error(503, "DOWN")),
            lambda: self._failing["think"].append(model.error(500)),
        ]

    def _mark(self):
        self.marks.append(f"mark{len(self.marks):04}")
        return self.marks[-1]

    def _file(self, content, **fields):
        self.files.append(content)
        return self.telegram.file(content, **fields)

    def _send(self, kind):
        date, mark = next(self._dates), self._mark()

        def say(text=None, **fields):
            return self.telegram.say(text, date=date, **fields)

        def photo(mark, **fields):
            say(photo=[self._file(samples.PICTURE + mark.encode())], caption=mark, **fields)

        match kind:
            case "text":
                say(mark)
            case "voice":
                say(voice=self._file(deepgram.recording(mark)))
            case "photo":
                photo(mark)
            case "album":
                for part in (mark, self._mark(), self._mark()):
                    photo(part, media_group_id=mark)
            case "document":
                say(document=self._file(samples.word(mark), file_name="same.docx"), caption=mark)
            case "forward":
                say(mark)
                self.telegram.forward(self._mark(), date=date)
            case "paste":
                say(mark + " and so on" * 300)
                say(self._mark())
            case "contact":
                say(contact={"first_name": mark, "phone_number": "+100"})
            case "edit":
                edit = {"text": f"{mark} {self._mark()}", "edit_date": date + 1}
                self.telegram.push(edited_message=say(mark) | edit)

    def _send_on_discord(self, kind):
        mark, say = self._mark(), self.discord.say

        def file(content, name, content_type):
            self.files.append(content)
            return self.discord.file(content, name, content_type)

        match kind:
            case "text":
                say(mark)
            case "voice":
                self.files.append(deepgram.recording(mark))
                self.discord.voice(self.files[-1])
            case "files":
                photo = file(samples.PICTURE + mark.encode(), "image.png", "image/png")
                say(mark, attachments=[photo, file(samples.word(mark), "same.docx", None)])
            case "forward":
                self.discord.forward(mark)
            case "edit":
                self.discord.edit(say(mark), f"{mark} {self._mark()}")


def main(messages=1000, kills=100, seed=1):
    every = list(product(UNITS, STEPS))
    random.Random(seed).shuffle(every)
    folder = Path(tempfile.mkdtemp())
    with Install(folder) as install:
        chaos, start = Chaos(install, seed), time.monotonic()
        install.start()
        tally = chaos.run(messages, list(islice(cycle(every), kills)))
        turns = install.query("SELECT count(*) FROM turns")[0][0]
    print(f"{len(chaos.marks)} messages, {turns} turns, {time.monotonic() - start:.0f} s")
    print(f"{chaos.kills.total()} kills {dict(chaos.kills)}, {chaos.faults} service faults")
    for name, found in tally.items():
        print(f"{name}: {len(found)}", *found[:10])
    if any(tally.values()):
        (folder / "asks.json").write_text(json.dumps([ask.turn for ask in install.model.asks]))
        sys.exit(f"The vault, the state, the log and the model's requests are in {folder}.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
