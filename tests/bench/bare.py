"""A turn of ours beside one of bare Claude Code, in alternation, with an instant model.

python -m tests.bench.bare

Bare, a turn lasts from the paste into tmux to the Stop hook, which is its only hook.
"""

import json
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from brain.agent.claude import keystrokes
from brain.agent.claude.pane.driver import Driver
from brain.claude_binary import claude_binary
from tests.bench import vaults
from tests.fakes import model
from tests.fakes.model import reply, tool
from tests.fakes.server import Fake, Response, wait_for
from tests.install import Install

NOTES, TURNS = 800, 60


class StopHook(Fake):
    def __init__(self):
        super().__init__()
        self.times = []

    def answer(self, request):
        with self.changed:
            self.times.append(time.perf_counter())
            self.changed.notify_all()
        return Response({})


@contextmanager
def bare_claude(home, provider):
    """Yield a function that takes a turn, and returns when that ended."""
    home.mkdir()
    env = {"HOME": str(home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
    server = subprocess.Popen(["tmux", "-D", "-f/dev/null", f"-S{home / 'tmux'}"], env=env)
    env |= {
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "ANTHROPIC_BASE_URL": provider.url,
        "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR": "3",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_TERMINAL_TITLE": "1",
        "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": "0",
    }
    driver = Driver(home / "tmux", home)

    def turn(text):
        count = len(hook.times)
        driver.paste("bare", keystrokes.frames(text))
        driver.press("bare", ["Enter"])
        return hook.wait(lambda: hook.times[count:])[0]

    with StopHook() as hook, server:
        settings = {"hooks": {"Stop": [{"hooks": [{"type": "http", "url": hook.url}]}]}}
        command = [str(claude_binary()), "--permission-mode", "dontAsk"]
        try:
            wait_for((home / "tmux").exists)
            driver.start(
                "bare", [*command, "--settings", json.dumps(settings)], env, str(home), model.KEY
            )
            wait_for(lambda: driver.status("bare") == "idle")
            time.sleep(2)
            yield turn
        finally:
            driver.stop("bare")
            server.terminate()


def measure(brain, bare):
    cards, words = vaults.generate(brain.vault, NOTES), vaults.Writer(seed=1).words
    brain.cli("index")
    news = tool("append_note", path=cards[0], text="More news.")
    brain.model.on("capture", reply("Filed.", news))
    brain.start()
    kinds = {
        "bare Claude Code": bare,
        "a text and its answer": lambda text: brain.say(text)["at"],
        "a capture with one write": lambda text: brain.say(f"capture {text}")["at"],
    }
    times = {kind: [] for kind in kinds}
    for _ in range(TURNS):
        for kind, turn in kinds.items():
            time.sleep(0.2)
            start = time.perf_counter()
            times[kind].append(turn(words(12)) - start)
    floor = statistics.median(times["bare Claude Code"])
    for kind, seconds in times.items():
        median = statistics.median(seconds)
        print(f"{kind:25} {median * 1000:4.0f} ms, {median / floor:.2f} times")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Install(Path(folder)) as brain,
        bare_claude(Path(folder, "bare"), brain.model) as bare,
    ):
        measure(brain, bare)


if __name__ == "__main__":
    main()
