"""What an earlier version stored opens whole in this one."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from brain.agent.chat.backlog import Backlog
from brain.agent.chat.pause import PAUSE
from brain.capture.inbox import Inbox
from brain.capture.message import Message
from brain.channels.capabilities import ChannelName
from brain.commands.undoing import undo
from brain.home import Home
from brain.schedule.jobs import Jobs
from brain.schedule.runs import Runs
from brain.settings import Settings
from brain.store import Bell
from brain.store.approvals import Approvals
from brain.store.entries import Entries
from brain.store.origin import Address, Trust
from brain.store.outbox import Outbox
from brain.store.requests import Requests
from brain.vault.journal import AGENT, UPKEEP, Journal, owner

RELEASED = Path(__file__).with_name("state-0.1.sql")
OWNER = Address(ChannelName.TELEGRAM, 1001)


def migrated(tmp_path, changes=""):
    """The saved database, after `changes` in its own old form, opened by this version."""
    for folder in ("state", "vault"):
        (tmp_path / folder).mkdir()
    (tmp_path / "vault/Dana.md").write_text("In the pilot.\n")
    with closing(sqlite3.connect(tmp_path / "state/state.db")) as db:
        db.executescript(RELEASED.read_text() + changes)
    return Home.open(
        Settings.of({"VAULT_PATH": "vault", "RUNTIME_DIR": "state"}, tmp_path / ".env")
    )


def test_its_queue_reminders_grants_and_undo_history_still_work(tmp_path):
    home = migrated(tmp_path)
    store = home.store

    stored = [
        Message.model_validate_json(row["message"]) for row in store.rows("SELECT * FROM inbox")
    ]
    assert [message.kind for message in stored] == ["voice", "text", "text"]
    assert [each.entry.text for each in Backlog(store).waiting()] == ["Still to be filed"]
    assert [job.readable.text for job in Jobs(store).soonest()] == ["Call Dana"]
    assert Jobs(store).get(1).job.asked_by == OWNER
    assert store.value("SELECT rule FROM grants") == "Bash: true"
    assert undo(home, "turn:1").whole
    assert (Jobs(store).count(), (tmp_path / "vault/Dana.md").exists()) == (0, False)


@pytest.mark.parametrize(
    ("changes", "state"),
    [
        ("", "waiting"),
        ("UPDATE entries SET due_at = NULL, failures = 11 WHERE id = 3", "failed"),
        ("UPDATE entries SET written = 0, kind = NULL, text = NULL WHERE id = 3", "waiting"),
        (
            "UPDATE turns SET closed_at = NULL WHERE id = 2;"
            "INSERT INTO turn_entries VALUES (2, 3, 1, '')",
            "filing",
        ),
        (
            """INSERT INTO facts VALUES ('nightly', '{"marks": [{"note": "", "entry": 3}]}')""",
            "held",
        ),
    ],
)
def test_each_entry_gets_its_state(tmp_path, changes, state):
    entries = Entries(migrated(tmp_path, changes).store)
    assert [entries.get(number).state for number in (1, 2, 3)] == ["filed", "filed", state]


def test_unsent_messages_and_open_questions_go_on(tmp_path):
    changes = (
        "UPDATE outbox SET sent_at = NULL WHERE id > 2;"
        "UPDATE outbox SET due_at = NULL WHERE id = 5;"
        "UPDATE approvals SET answer = NULL; UPDATE requests SET done = 0"
    )
    store = migrated(tmp_path, changes).store
    messages = [Outbox(store).get(number) for number in range(2, 6)]
    assert [message.state for message in messages] == ["sent", "queued", "queued", "failed"]
    assert [message.approval_id for message in messages] == [None, 1, None, None]
    assert [each.is_press for each in Requests(store).waiting(Bell.COMMANDS)] == [True, False]
    assert Approvals(store).press(OWNER, 1, 0) == "Allow"


def test_its_edits_moves_and_trashings_can_be_undone(tmp_path):
    old = "".join(f"line {n}\n" for n in range(2000))
    changes = f"""INSERT INTO journal (changeset, at, action, path, target, before, after) VALUES
        ('turn:9', 0, 'edit', 'a.md', NULL, CAST('{old}' AS BLOB), CAST('{old}new\n' AS BLOB)),
        ('turn:9', 0, 'move', 'a.md', 'b.md', NULL, NULL),
        ('turn:9', 0, 'trash', 'c.md', '.trash/c.md', NULL, NULL)"""
    home, root = migrated(tmp_path, changes), tmp_path / "vault"
    (root / ".trash").mkdir()
    (root / ".trash/c.md").write_text("c")
    (root / "b.md").write_text(f"mine\n{old}new\n")
    assert undo(home, None).whole
    assert [(root / name).read_text() for name in ("a.md", "c.md")] == [f"mine\n{old}", "c"]


def test_outside_text_stays_outside(tmp_path):
    changes = (
        "UPDATE inbox SET message = json_set(message, '$.borrowed', json('true')) WHERE id = 2"
    )
    inbox = Inbox(migrated(tmp_path, changes).store)
    assert [inbox.first_of(entry).trust for entry in (1, 2)] == [Trust.OWNER, Trust.OUTSIDE]


def test_a_nightly_change_is_the_agents_only_if_made_in_one_of_its_turns(tmp_path):
    changes = """
        INSERT INTO runs (job, kind, state, scheduled_at, due_at, trust, nightly, turn_id)
        VALUES ('{}', 'prompt', 'done', 0, 0, 1, 'nightly:1', 2);
        INSERT INTO journal (changeset, at, action, path, after)
        SELECT 'nightly:1', closed_at + column1, 'edit', 'Dana.md', x'00'
        FROM turns, (VALUES (-0.1), (5)) WHERE id = 2"""
    journal = Journal(migrated(tmp_path, changes).store)
    for_owner = AGENT._replace(address=OWNER)
    assert [author for author, _ in journal.history("Dana.md")] == [for_owner, AGENT, UPKEEP]
    assert journal.history("daily/2027-01-02.md")[0][0] == owner(OWNER)


def test_only_its_last_days_reminders_come_back_as_unanswered(tmp_path):
    changes = """
        INSERT INTO runs (job_id, job, kind, state, scheduled_at, due_at, trust, result)
        SELECT column1, job, 'say', 'done', 0, strftime('%s', 'now') - column2, 1, ''
        FROM jobs, (VALUES (7, 9000000), (8, 200000), (9, 3600))"""
    assert [run.job_id for run in Runs(migrated(tmp_path, changes).store).unanswered()] == [9]


def test_its_facts_are_read_in_their_new_form(tmp_path):
    facts = {
        "paired users": [1001],
        "chat:pause": {"until": 5, "failures": 4, "why": "Claude Code did not start."},
        "auto-memory": [[9, "telegram", 1001]],
        "sync:told:copies": ["a (conflict 1).md"],
        "sync:question": "0123456789ab",
        "fault:sync": {"count": 1, "next": 0, "text": "Sync fails.", "to": ["telegram", 1001]},
        "model": {"model": ["claude", "opus"], "setting": ["claude", "sonnet"]},
    }
    rows = (f"INSERT INTO facts VALUES ('{k}', '{json.dumps(v)}');" for k, v in facts.items())
    home = migrated(tmp_path, "".join(rows))
    assert (home.owners.allowed, home.models.name) == ([OWNER], "opus")
    assert PAUSE.get(home.store).reason == "Claude Code did not start."
    assert home.auto_memory.is_pending
    assert home.alerts.told("sync copies") == ["a (conflict 1).md"]
    assert (home.sync.question, home.alerts.faults()) == ("0123456789ab", {"sync": "Sync fails."})
