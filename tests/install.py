"""A whole installation in a scratch folder: real `brain run`, with fakes for the outside world."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from brain.settings import Settings
from tests.fakes import deepgram, discord, model, telegram
from tests.fakes.server import wait_for

BRAIN = Path(sys.executable).with_name("brain")


def children(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        threads = Path(f"/proc/{pid}/task").iterdir()
        return [int(child) for t in threads for child in (t / "children").read_text().split()]
    return []


def command_line(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/cmdline").read_text().split("\0")[:-1]
    return []


def alive(pid):
    return bool(command_line(pid))


def remove_sockets(runtime):
    """Remove a state folder's sockets, which are in /tmp if its own path is too long for them."""
    values = {"VAULT_PATH": "/nowhere", "RUNTIME_DIR": str(runtime), "TZ": "UTC"}
    shutil.rmtree(Settings.of(values, runtime / ".env").socket_dir, ignore_errors=True)


class Install:
    """Nothing is inherited from the machine's environment but PATH."""

    def __init__(self, folder, **settings):
        self.folder, self.vault, self.runtime = folder, folder / "vault", folder / "state"
        self._stack = ExitStack()
        self._stack.callback(remove_sockets, self.runtime)
        self.telegram = self._stack.enter_context(telegram.FakeTelegram())
        self.deepgram = self._stack.enter_context(deepgram.FakeDeepgram())
        self.model = self._stack.enter_context(model.FakeModel())
        self.program, self.process = BRAIN, None
        (folder / "home").mkdir(parents=True, exist_ok=True)
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder / "home"),
            "VAULT_PATH": str(self.vault),
            "RUNTIME_DIR": str(self.runtime),
            "TZ": "Europe/Berlin",
            "TELEGRAM_BOT_TOKEN": telegram.TOKEN,
            "TELEGRAM_API_URL": self.telegram.url,
            "ALLOWED_USER_IDS": str(telegram.OWNER),
            "DEEPGRAM_API_KEY": deepgram.KEY,
            "DEEPGRAM_URL": self.deepgram.url,
            "MODEL_KEY": model.KEY,
            "MODEL_URL": self.model.url,
            "MORNING_TIME": "off",
            "WEEKLY_TIME": "off",
            "NIGHTLY_TIME": "off",
            "DOCTOR_TIME": "off",
        } | settings

    def start(self):
        start = len(self.log)
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [self.program, "run"],
                env=self.env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        units = 2 + sum(bool(self.env.get(f"{bot}_BOT_TOKEN")) for bot in ("TELEGRAM", "DISCORD"))

        def is_up():
            assert self.process.poll() is None, self.log
            assert ": crashed" not in self.log[start:], self.log
            return self.log[start:].count(": ready") >= units

        wait_for(is_up, 120)
        return self

    def add_discord(self):
        """Give it a Discord bot too, whose one user is the owner."""
        self.discord = self._stack.enter_context(discord.FakeDiscord())
        self.env |= self.discord.settings
        return self.discord

    def add_workspace(self):
        """Give the agent a folder of code, and with it Grep, Glob and subagents."""
        (project := self.folder / "project").mkdir()
        self.env["WORKSPACE"] = str(project)
        return project

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(30)
            self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
        self._stack.close()

    def cli(self, *arguments, **options):
        """Run a `brain` command to its end."""
        options = {"env": self.env, "cwd": self.folder, "timeout": 90, "input": ""} | options
        return subprocess.run([self.program, *arguments], capture_output=True, text=True, **options)

    def say(self, text, **fields):
        """Send a text and return the reply to it."""
        return self.telegram.wait_reply(self.telegram.say(text, **fields))

    def pid(self, unit):
        """The process of a unit, or of "claude"; always a descendant of our own `brain run`."""

        def find():
            if unit == "claude":
                found = children(self.pid("tmux"))
                return next((pid for pid in found if "chat" in command_line(pid)), None)
            for pid in children(self.process.pid):
                words = command_line(pid)
                if words[-2:] == ["unit", unit] or words[:1] == [unit]:
                    return pid
            return None

        return wait_for(find, what=unit)

    def kill(self, unit):
        pid = self.pid(unit)
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not alive(pid))

    def wait_transcript(self, words):
        """Wait until Claude Code has saved its answer to these words. It does so a little late."""

        def is_saved():
            texts = map(Path.read_bytes, self.runtime.glob("agent/.claude/projects/*/*.jsonl"))
            return any(b'"type":"assistant"' in text.partition(words.encode())[2] for text in texts)

        wait_for(is_saved, what="the transcript")

    def tmux(self, *arguments):
        socket = command_line(self.pid("tmux"))[-1]
        return subprocess.check_output(["tmux", "-N", "-S", socket, *arguments], text=True)

    def query(self, sql, *values):
        with closing(sqlite3.connect(self.runtime / "state.db", timeout=30)) as db, db:
            return db.execute(sql, values).fetchall()

    @property
    def log(self):
        file = self.folder / "log"
        return file.read_text() if file.exists() else ""

    @property
    def daily(self):
        """Every daily note, joined."""
        return "".join(file.read_text() for file in sorted(self.vault.glob("daily/*.md")))

    def note(self, path):
        return (self.vault / path).read_text()

    def write(self, path, text):
        """Write a note as the owner would, in Obsidian."""
        (self.vault / path).parent.mkdir(parents=True, exist_ok=True)
        (self.vault / path).write_text(text)
