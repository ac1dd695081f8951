import math
import os
import time
from datetime import date, timedelta

import pytest

from brain.memory import decay, usage
from brain.memory.upkeep.tidy import tidy
from brain.vault.journal import AGENT

DAY = 86_400


def standing(home, path):
    notes = home.index.rows("SELECT * FROM notes WHERE path = ?", path)
    return usage.ranks(home.store, home.vault, notes, time.time())[path]


def age(home, path, days):
    os.utime(home.vault.root / path, (0, time.time() - days * DAY))


def test_the_curve():
    assert decay.relevance(100, 100, 0) == decay.relevance(100, 100, 1) == 0.5
    assert decay.relevance(100 * (1 + math.log(5)), 100, 5) == pytest.approx(0.5)
    assert decay.relevance(-3, 100, 1) == 1
    assert [decay.tier(r) for r in (0.9, 0.6, 0.3, 0.1)] == ["active", "warm", "cold", "archive"]


def test_each_type_fades_at_its_own_rate(home, write):
    then = home.clock.today() - timedelta(100)
    write(
        {
            "Dana.md": f"---\ntype: contact\ncreated: 2001-01-01\nupdated: {then}\n---\n",
            f"daily/{then}.md": "x",
            "Pinned.md": "---\ntier: core\ncreated: 2001-01-01\n---\n",
        }
    )
    assert standing(home, "Dana.md").relevance == pytest.approx(0.5, abs=0.01)
    assert standing(home, f"daily/{then}.md").relevance == pytest.approx(1 / 16, abs=0.01)
    assert standing(home, "Pinned.md") == (1, "core")


def test_one_sitting_is_one_touch_and_it_promotes(home, write):
    write({"Old.md": f"---\ncreated: {date(2001, 1, 1)}\n---\n"})
    assert standing(home, "Old.md").tier == "archive"
    now = time.time()
    for at in (now - DAY, now, now + 5):
        usage.touch(home.store, ["Old.md"], at)
    assert standing(home, "Old.md").tier == "active"
    assert home.store.value("SELECT count FROM touches") == 2


def test_upkeep_is_no_use_but_the_owners_edit_is(home, write):
    write({"Old.md": "See [[big-plan]].", "Big plan.md": "---\ncreated: 2001-01-01\n---\nx"})
    age(home, "Old.md", 400)
    assert tidy(home.index, home.i18n, home.writer("tidy", AGENT)).repaired
    assert standing(home, "Old.md").tier == standing(home, "Big plan.md").tier == "archive"
    write({"Big plan.md": "---\ncreated: 2001-01-01\n---\nA new thought"})
    assert standing(home, "Big plan.md").tier == "active"
    (home.vault.root / "Big plan.md").rename(home.vault.root / "Renamed.md")
    assert standing(home, "Renamed.md").tier == "active"
