"""Sends each kind of message in each chat, and remembers what must come of it."""

import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import count

from tests.bench.chaos.agent import CHORES, FILED, MARK
from tests.bench.chaos.browser import Browser
from tests.browser import signed_in
from tests.capture import samples
from tests.fakes import deepgram

# By the unit that serves the chat.
KINDS = {
    "bot": (
        *("text", "photo", "document", "album", "forward", "paste", "contact", "edit", "voice"),
        *("tick", "tap", "receipt"),
    ),
    "discord": ("text", "files", "forward", "edit", "voice", "tick"),
    "web": ("text", "files", "voice", "tick", "receipt"),
}
TAP_SECONDS = 600


def task(name, number):
    """Return a task's line. In turn it repeats, repeats and is long overdue, and does not."""
    due = datetime.now(UTC).date() - timedelta(20 * (number % 3))
    return f"- [ ] {name}{number:04}{' 🔁 every week' * (number % 3 < 2)} 📅 {due}\n"


class Owner:
    def __init__(self, install, traps):
        self.install, self.browser, self._traps = install, Browser(install, traps), traps
        self.chats = {}  # For each mark, where it was sent.
        self.files, self.receipts = [], {}  # Contents; for each photo with a word, its content.
        self.tasks = {}  # For each task's name, its note and its line as it was written.
        self.ticked, self.taps = [], {}  # Tasks' names; for a tap, whether its list shows the tick.
        self._dates, self._fingers = count(int(time.time()) - 20_000, 5), []
        install.deepgram.before = lambda request: traps.reach(
            "transcribe", [self.chats[m] for m in MARK.findall(request.body.decode("latin-1"))]
        )

    @contextmanager
    def at_home(self, chores):
        """Write the list of chores, and keep a browser signed in."""
        lines = [task("chore", number) for number in range(chores)]
        self.tasks |= {line.split()[3]: (CHORES, line) for line in lines}
        self.install.write(CHORES, "".join(lines))
        with signed_in(self.install) as client:
            self.browser.open(client)
            yield
            self.browser.close()

    @property
    def is_busy(self):
        return self.browser.queue.unfinished_tasks or any(f.is_alive() for f in self._fingers)

    def answers(self):
        texts = [sent["text"] for sent in self.install.telegram.sent]
        texts += (sent["content"] for sent in self.install.discord.sent)
        return [text for text in texts + self.browser.said() if text.startswith(FILED)]

    def send(self, chat, kind):
        if kind == "tap":
            return self._tap()
        send = {"bot": self._on_telegram, "discord": self._on_discord, "web": self._on_the_web}
        return send[chat](kind, self._mark(chat))

    def _mark(self, chat):
        self.chats[mark := f"mark{len(self.chats):04}"] = chat
        return mark

    def _kept(self, content):
        self.files.append(content)
        return content

    def _tick(self, mark):
        self.ticked.append(f"chore{len(self.ticked):04}")
        return f"{mark} I did {self.ticked[-1]}"

    def _receipt(self):
        """Return a photo of a number that is nowhere else."""
        word = str(731_000 + 37 * len(self.receipts))
        self.receipts[word] = samples.picture(samples.receipt(f"Invoice {word}\nTOTAL 8.50"))
        return self._kept(self.receipts[word])

    def _tap(self):
        """Open a list of one task, and press its button when it comes."""
        install, line = self.install, task("errand", len(self.taps))
        path = f"{(name := line.split()[3])}.md"
        install.write(path, line)
        self.tasks[name], self.taps[name] = (path, line), False
        asked = install.telegram.say(f"/list {name}")

        def press():
            with suppress(AssertionError):  # The tally says so.
                shown = install.telegram.wait_reply(asked, TAP_SECONDS)
                self._traps.watch("tap", ["bot"], lambda: "[x]" in install.note(path))
                install.telegram.press(shown, f"☐ {name}")
                install.telegram.wait_edited(shown, name, TAP_SECONDS)
                self.taps[name] = True

        self._fingers.append(threading.Thread(target=press, daemon=True))
        self._fingers[-1].start()

    def _on_telegram(self, kind, mark):
        telegram, sent_at = self.install.telegram, next(self._dates)

        def say(text=None, **fields):
            return telegram.say(text, date=sent_at, **fields)

        def file(content, **fields):
            return telegram.file(self._kept(content), **fields)

        def photo(mark, **fields):
            say(photo=[file(samples.PICTURE + mark.encode())], caption=mark, **fields)

        match kind:
            case "text":
                say(mark)
            case "tick":
                say(self._tick(mark))
            case "voice":
                say(voice=file(deepgram.recording(mark)))
            case "photo":
                photo(mark)
            case "receipt":
                say(photo=[telegram.file(self._receipt())], caption=mark)
            case "album":
                for part in (mark, self._mark("bot"), self._mark("bot")):
                    photo(part, media_group_id=mark)
            case "document":
                say(document=file(samples.word(mark), file_name="same.docx"), caption=mark)
            case "forward":
                say(mark)
                telegram.forward(self._mark("bot"), date=sent_at)
            case "paste":
                say(mark + " and so on" * 300)
                say(self._mark("bot"))
            case "contact":
                say(contact={"first_name": mark, "phone_number": "+100"})
            case "edit":
                edit = {"text": f"{mark} {self._mark('bot')}", "edit_date": sent_at + 1}
                telegram.push(edited_message=say(mark) | edit)

    def _on_discord(self, kind, mark):
        discord = self.install.discord

        def file(content, name, content_type):
            return discord.file(self._kept(content), name, content_type)

        match kind:
            case "text":
                discord.say(mark)
            case "tick":
                discord.say(self._tick(mark))
            case "voice":
                discord.voice(self._kept(deepgram.recording(mark)))
            case "files":
                photo = file(samples.PICTURE + mark.encode(), "image.png", "image/png")
                discord.say(mark, attachments=[photo, file(samples.word(mark), "same.docx", None)])
            case "forward":
                discord.forward(mark)
            case "edit":
                discord.edit(discord.say(mark), f"{mark} {self._mark('discord')}")

    def _on_the_web(self, kind, mark):
        send = self.browser.send
        match kind:
            case "text":
                send(mark, mark)
            case "tick":
                send(mark, self._tick(mark))
            case "voice":
                send(mark, files=[("voice", ("a.ogg", self._kept(deepgram.recording(mark))))])
            case "receipt":
                send(mark, mark, [("file", ("image.jpg", self._receipt()))])
            case "files":
                files = {"same.docx": samples.word(mark), "same.bin": mark.encode() * 200_000}
                send(mark, mark, [("file", (name, self._kept(c))) for name, c in files.items()])
