"""Devices that edit at random lose no line, and end up the same."""

import os
import random
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import count

import pytest

from brain.sync.git import SyncError
from brain.vault.journal import AGENT
from brain.vault.markdown import edits
from brain.vault.markdown.daily import format_entry
from brain.vault.names import fold
from tests.devices import Phone, PluginPhone, Server
from tests.sync.conftest import DAY, copies


@pytest.mark.parametrize("seed", range(int(os.environ.get("SYNC_SEEDS", 1))))
def test_two_clones_edited_at_random_lose_no_line_and_converge(tmp_path, remote, seed):
    sides = [Server(tmp_path / name, remote) for name in ("server", "laptop")]
    numbers, written, done = count(), set(), threading.Event()

    def mark():
        written.add(word := f"<{next(numbers)}>")
        return word

    def agent():
        dice, writer = random.Random(seed), sides[0].home.writer("agent", AGENT)
        while not done.wait(0.02):
            at = datetime(2027, 1, 2, dice.randrange(24), tzinfo=UTC)
            writer.put_entries(DAY, {(word := mark()): format_entry(at, "text", word)})
            with writer.lock():
                path = f"Card {dice.randrange(4)}.md"
                if (sides[0].root / path).exists():
                    writer.rewrite(path, lambda note: edits.append(note, f"- {mark()}", "Log"))

    def edit(side, dice):
        path = dice.choice([DAY, *(f"Card {n}.md" for n in range(4))])
        with side.home.writer("owner", AGENT).lock():
            exists = (side.root / path).exists()
            lines = side.read(path).splitlines() if exists else []
            place, kind = dice.randrange(len(lines) + 1), dice.random()
            if kind < 0.1 and exists and path != DAY:
                (side.root / path).rename(side.root / f"Moved {next(numbers)}.md")
                return
            if kind < 0.5 and lines and not lines[place - 1].startswith("#"):
                lines[place - 1] += f" {mark()}"
            else:
                lines.insert(place, mark())
            side.write(path, "\n".join(lines) + "\n")

    def use(side, dice):
        for _ in range(12):
            for _ in range(dice.randrange(5)):
                edit(side, dice)
            try:
                side.sync()
            except SyncError as error:
                assert "keeps changing" in str(error)  # noqa: PT017

    with ThreadPoolExecutor(3) as pool:
        writing = pool.submit(agent)
        try:
            list(pool.map(use, sides, [random.Random(f"{seed}{n}") for n in range(2)]))
        finally:
            done.set()
        writing.result()
    for side in (*sides, sides[0]):
        side.sync()
    assert sides[0].files == sides[1].files == Phone(tmp_path / "phone", remote).files
    everything = b"".join(sides[0].files.values()).decode()
    assert len(written) > 50
    assert set(re.findall(r"<\d+>", everything)) == written
    assert "<<<<<<<" not in everything
    assert not [path for path in copies(sides[0]) if path.startswith("daily/")]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SYNC_SEEDS", 1))))
def test_a_phone_with_obsidian_git_loses_no_line_and_converges(tmp_path, remote, server, seed):
    phone, dice = PluginPhone(tmp_path / "phone", remote), random.Random(seed)
    writer, written = server.home.writer("agent", AGENT), [f"<{number}>" for number in range(40)]
    for word in written:
        name = f"Café {dice.randrange(6)}.md"
        if (kind := dice.random()) < 0.25:
            at = datetime(2027, 1, 2, dice.randrange(24), tzinfo=UTC)
            writer.put_entries(DAY, {word: format_entry(at, "text", word)})
        elif kind < 0.5:
            if path := next((path for path in server.files if fold(path) == fold(name)), None):
                writer.rewrite(path, lambda note, word=word: edits.append(note, word))
            else:
                writer.create(name, f"{word}\n")
        else:
            path = phone.spelling(dice.choice([DAY, name.lower(), name.replace("é", "e\u0301")]))
            lines = phone.files.get(path, b"").decode().splitlines()
            lines.insert(dice.randrange(len(lines) + 1), word)
            phone.write(path, dice.choice(["\n", "\n", "\r\n"]).join([*lines, ""]))
        if dice.random() < 0.4:
            dice.choice([server, phone]).sync()
    for side in (phone, server, phone):
        side.sync()
    assert phone.files == server.files
    assert len(set(map(fold, phone.files))) == len(phone.files)
    assert set(re.findall(r"<\d+>", b"".join(phone.files.values()).decode())) == set(written)
    assert not (server.root / ".obsidian/workspace-mobile.json").exists()
    assert sum(phone.CONFLICTS in text for text in server.told) == (phone.CONFLICTS in phone.files)
