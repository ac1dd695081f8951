import os
import random
import shutil

import pytest

from brain.lock import locked
from brain.memory.core_cards import core_cards
from brain.memory.index.database import Index
from brain.memory.index.scan import EarlyScan, scan
from brain.memory.search.search import search


def paths(home, query):
    return [hit.path for hit in search(home.index, query).hits]


@pytest.mark.parametrize("watching", [False, True])
def test_outside_edits_are_seen_at_once(home, write, watching):
    root = home.vault.root
    if watching:
        home.index.watch()
    for word in ("apple", "lemon", "mango"):
        write({"a/Note.md": word})
        os.utime(root / "a/Note.md", (1, 1))
        assert paths(home, "apple lemon mango") == paths(home, word) == ["a/Note.md"]
    (root / "a").rename(root / "b")
    assert paths(home, "mango") == ["b/Note.md"]
    write({"b/Note.md": "peach", ".hidden/Note.md": "peach"})
    assert (paths(home, "mango"), paths(home, "peach")) == ([], ["b/Note.md"])
    shutil.rmtree(root / "b")
    assert paths(home, "peach") == []


def test_many_small_changes_equal_one_rebuild(home, write):
    chance, index = random.Random(1), home.index
    names, texts = ["A.md", "B.md", "daily/2027-01-01.md"], {}

    def postings():
        found = []
        for table, shift in (("section_terms", 16), ("note_terms", 0)):
            index.rows(
                f"CREATE VIRTUAL TABLE temp.{table}_v USING fts5vocab(main, {table}, instance)"
            )
            found += index.rows(
                f"SELECT path, term, col, offset, doc - (id << {shift}) FROM {table}_v"
                f" LEFT JOIN notes ON id = doc >> {shift}"
            )
        return sorted(map(tuple, found))

    for step in range(80):
        name = chance.choice(names)
        parts = texts.setdefault(name, [])
        new = chance.choice(
            [f"## 09:{step:02} [text]\nword{step}\n", f"# Title {step}\n", "ёлка\n"]
        )
        place = chance.randint(0, len(parts))
        parts[place : place + chance.randint(0, 1)] = [new]
        write({name: "".join(parts)})
        if chance.random() < 0.1:
            (home.vault.root / name).unlink()
        index.refresh()
    grown = postings()
    index.discard()
    assert grown == postings() != []


@pytest.mark.parametrize("damage", ["header", "middle", "short", "gone"])
def test_a_damaged_index_rebuilds_itself(home, write, cli, damage):
    write({f"n{i}.md": f"word{i} " * 200 for i in range(50)})
    runtime = {"RUNTIME_DIR": str(home.settings.runtime_dir)}
    cli("index", **runtime)
    file = home.settings.runtime_dir / "index.db"
    good = file.read_bytes()
    bad = {
        "header": b"junk" * 999,
        "middle": good[:8192].ljust(len(good), b"x"),
        "short": good[:9000],
    }
    file.write_bytes(bad[damage]) if damage in bad else file.unlink()
    assert paths(home, "word7") == ["n7.md"]


def test_a_rebuild_by_another_process_is_followed(home, write):
    write({"A.md": "apple"})
    home.index.watch()
    assert paths(home, "apple") == ["A.md"]
    Index(home.vault, home.store).discard()
    write({"B.md": "lemon"})
    assert sorted(paths(home, "apple lemon")) == ["A.md", "B.md"]


def test_a_quick_refresh_neither_waits_nor_loses_changes(home, write):
    index = home.index
    index.watch()
    assert index.refresh_quickly(10_000)
    write({"Big.md": "apple " * 5000})
    assert not index.refresh_quickly(10_000)
    with locked(index.path.with_suffix(".lock")):
        assert not index.refresh_quickly(10**9)
    write({f"n{i}.md": "" for i in range(20)})
    assert paths(home, "apple")[0] == "Big.md"
    assert index.refresh_quickly(10_000)


def test_a_change_of_the_daily_notes_settings_is_followed(home, write):
    write({"Journal/05.01.2027.md": "tea"})
    assert paths(home, "tea type:daily") == []
    write({".obsidian/daily-notes.json": '{"folder": "Journal", "format": "DD.MM.YYYY"}'})
    assert paths(home, "tea type:daily until:2027-01-05") == ["Journal/05.01.2027.md"]


def test_core_cards_are_known_before_and_after_indexing(home, write):
    core = "---\ntier: Core\n---\n"
    write({"A.md": core, "B.md": core, "C.md": "tier: core", "attachments/D.md": core})
    assert core_cards(home.index) == ["A.md", "B.md"]
    home.index.refresh()
    write({"B.md": "plain", "C.md": core})
    assert core_cards(home.index) == ["A.md", "C.md"]


def test_an_early_scan_finds_changes_and_drops_nothing_that_came_after_it(home, write):
    write({"Changed.md": "apple", "Gone.md": "apple"})
    home.index.refresh()
    write({"Changed.md": "lemon"})
    (home.vault.root / "Gone.md").unlink()
    early = EarlyScan(home.vault.root)
    stamps = early.result()
    assert stamps == scan(home.vault.root)
    early.result = lambda: stamps

    command = Index(home.vault, home.store)
    command.start_from(early)
    write({"Later.md": "lemon"})
    home.index.refresh()  # As the service does, in its own process.
    assert command.refresh().gone == []
    assert sorted(paths(home, "lemon apple")) == ["Changed.md", "Later.md"]
    # It serves once.
    (home.vault.root / "Changed.md").unlink()
    assert command.refresh().gone == ["Changed.md"]
