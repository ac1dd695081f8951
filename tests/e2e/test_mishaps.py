"""A running installation whose vault goes away, whose clock is wrong or whose state is damaged."""

import json
import os
import time
from pathlib import Path

import pytest

from tests.capture.sending import replies, send, wait_ok
from tests.fakes import deepgram
from tests.fakes.server import wait_for
from tests.store.test_salvage import PAGE, overwrite
from tests.vault.test_presence import bring_back, renamed, unmounted


@pytest.mark.parametrize("leave", [renamed, unmounted])
def test_messages_wait_while_the_vault_is_away(brain, leave):
    brain.say("before")
    seen, bot, word = len(brain.telegram.sent), brain.pid("bot"), leave.__name__
    leave(brain.vault)
    brain.telegram.wait_sent("Messages are kept", after=seen)
    voice = brain.telegram.file(deepgram.recording(f"spoken {word}"))
    messages = [send(brain, f"typed {word}"), send(brain, voice=voice)]
    brain.telegram.wait_sent("Your message is safe", after=seen)
    assert brain.say("/status")["text"].startswith("Waiting for the vault")
    assert "Vault: The vault is not at" in brain.say("/doctor")["text"]
    assert "The vault is not at" in brain.cli("add", f"added {word}").stderr
    assert not (brain.vault.exists() and os.listdir(brain.vault))
    assert not any(replies(brain, message) for message in messages)

    bring_back(brain.vault)
    wait_ok(brain, messages[-1])
    brain.telegram.wait_sent("This is over now", after=seen)
    assert [brain.daily.count(f"{how} {word}") for how in ("typed", "spoken", "added")] == [1, 1, 1]
    assert "daily/" in brain.say(f"/search spoken {word}")["text"]
    assert brain.pid("bot") == bot


def test_a_nightly_pass_that_falls_due_meanwhile_runs_when_the_vault_is_back(brain):
    done = "SELECT 1 FROM facts WHERE name = 'nightly:done'"
    renamed(brain.vault)
    assert (brain.cli("unit", "nightly").returncode, brain.query(done)) == (0, [])
    bring_back(brain.vault)
    wait_for(lambda: brain.query(done), 120)


def test_damage_to_the_state_is_mended_under_the_running_units(brain):
    brain.cli("jobs", "add", "--say", "Call Dana", "--at", "+30d")
    brain.say("before the damage")
    ((page,),) = brain.query("SELECT rootpage FROM sqlite_schema WHERE name = 'journal'")
    wait_for(lambda: brain.query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0] == 0)
    overwrite(brain.runtime / "state.db", (page - 1) * PAGE, b"\xff" * PAGE)
    assert brain.cli("add", "after the damage").returncode == 0
    brain.telegram.wait_sent("state.db was damaged")
    wait_ok(brain, send(brain, "and once more"))
    assert "Call Dana" in brain.say("/jobs")["text"]
    assert "daily/" in brain.cli("search", "damage").stdout
    assert "restore state.db from a backup" in brain.cli("doctor").stdout


def test_a_start_a_year_ahead_silences_nothing(install):
    def due():
        return json.loads(install.cli("jobs", "list", "--json").stdout)

    install.env["NIGHTLY_TIME"] = "03:33"
    install.cli("jobs", "add", "--say", "New Year", "--cron", "0 9 1 1 *")
    install.cli("jobs", "add", "--say", "Dentist", "--at", "+20d")
    before, right = [(job["id"], job["next_run"]) for job in due()], install.env
    (library,) = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    wrong = {"LD_PRELOAD": str(library), "FAKETIME": "+400d", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    install.env = right | wrong
    install.start().telegram.wait_sent("Dentist")
    install.stop()

    install.env = right
    install.start()
    wait_for(lambda: [(job["id"], job["next_run"]) for job in due()] == before)
    ((stamp,),) = install.query("SELECT value FROM facts WHERE name = 'timer:nightly'")
    assert float(stamp) <= time.time()
    assert install.cli("undo").stdout.startswith("Undone: Reminder 2")
