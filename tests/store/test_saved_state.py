"""What an earlier version stored opens whole in this one."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from brain.agent.chat.backlog import Backlog
from brain.capture.message import Message
from brain.commands.undoing import undo
from brain.home import Home
from brain.schedule.jobs import Jobs
from brain.settings import Settings


@pytest.mark.parametrize(
    "dump", sorted(Path(__file__).parent.glob("state-*.sql")), ids=lambda f: f.stem
)
def test_its_queue_reminders_grants_and_undo_history_still_work(tmp_path, dump):
    for folder in ("state", "vault"):
        (tmp_path / folder).mkdir()
    (tmp_path / "vault/Dana.md").write_text("In the pilot.\n")
    with closing(sqlite3.connect(tmp_path / "state/state.db")) as db:
        db.executescript(dump.read_text())
    home = Home.open(
        Settings.of({"VAULT_PATH": "vault", "RUNTIME_DIR": "state"}, tmp_path / ".env")
    )
    store = home.store

    stored = [
        Message.model_validate_json(row["message"]) for row in store.rows("SELECT * FROM inbox")
    ]
    assert [message.kind for message in stored] == ["voice", "text", "text"]
    assert [entry["text"] for entry in Backlog(store).waiting()] == ["Still to be filed"]
    assert [job.readable.text for job in Jobs(store).soonest()] == ["Call Dana"]
    assert store.value("SELECT rule FROM grants") == "Bash: true"
    assert undo(home, "turn:1").whole
    assert (Jobs(store).count(), (tmp_path / "vault/Dana.md").exists()) == (0, False)
