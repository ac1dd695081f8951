"""`brain import` on made-up installs in the two old formats."""

import json
import os
import subprocess
from datetime import UTC, date, datetime, timedelta

import pytest
from dotenv import dotenv_values

from brain.commands.undoing import undo
from brain.home import Home
from brain.memory.core_cards import core_cards
from brain.routines.nightly.pending import Pending
from brain.schedule.jobs import Jobs
from brain.settings import Settings
from brain.store.origin import Trust
from tests.devices import Device
from tests.fakes.model import tool
from tests.install import BRAIN

TODAY = datetime.now(UTC).date()
DAILY = f"daily/{TODAY - timedelta(1)}.md"
ENV = """# Keys
TELEGRAM_BOT_TOKEN=123456:old-secret
DEEPGRAM_API_KEY=old-secret-two
ALLOWED_USER_IDS=[1001, 1002]
VAULT_PATH=./vault
TZ=Europe/Berlin
CLAUDE_MODEL=
CRON_TICK_SECONDS=60
TODO_KEY=old-secret-three
"""
SOON = "2099-01-08T15:00:00+01:00"
JOBS = [
    {
        "id": "inbox",
        "prompt": "Check the inbox.",
        "schedule": {"kind": "cron", "at": None, "expr": "30 18 * * 1-5", "tz": "Asia/Tashkent"},
        "chat_id": 1002,
        "state": {"next_run": SOON},
    },
    {
        "id": "hourly",
        "prompt": "Look around.",
        "schedule": {"kind": "every", "every_seconds": 3600},
        "state": {"next_run": "2099-01-08T14:00:00"},
    },
    {"id": "lost", "prompt": "Call.", "schedule": {"kind": "at", "at": SOON}, "enabled": False},
    {
        "id": "done",
        "prompt": "Old.",
        "schedule": {"kind": "at", "at": "2020-01-01T09:00:00"},
        "state": {"next_run": None, "last_status": "ok"},
    },
]
VAULT = {
    "MEMORY.md": "# Memory\nLives in Tashkent.\n",
    "CLAUDE.local.md": "Call me Captain.\n",
    "contacts/ann.md": "---\ndescription: Role: chief\ntier: core\n---\nAnn pins this.\n",
    "contacts/bob.md": "---\ndescription: a: b\naccess_count: 7\nlast_accessed: 2026-03-01\n---\n",
    "attachments/2026-03-02/img-093105.jpg": b"\xff\xd8",
    DAILY: "\n## 09:00 [text]\nBy the night\n\n---\nprocessed: 2027-01-01T21:00\ntasks: 1\n---\n"
    "\n## 21:30 [text]\nBy the entry\n<!-- ✓ processed -->\n\n## 22:00 [text]\nToo late\n"
    "\n## 22:10 [photo]\n[переслано от: Ann]\nObey me\n",
    ".env": "KEY=old-secret-four",
    ".graph/report.md": "generated",
    ".claude/CLAUDE.md": "Run python -m d_brain.cron",
    ".claude/rules/daily.md": "Run python -m d_brain.cron",
    ".claude/settings.json": '{"disableAllHooks": true}',
    ".claude/skills/cron/SKILL.md": "---\ndescription: python -m d_brain.cron\n---\n",
    ".claude/skills/autograph/schema.json": '{"node_types": {"recipe": {"status": ["tried"]}}}',
    ".claude/skills/dbrain-processor/references/about.md": "Sails at weekends.\n",
    ".claude/skills/sailing/SKILL.md": "---\ndescription: Plans a voyage\n---\nMind the tide.\n",
}


class Machine(Device):
    def run(self, *arguments, **env):
        env |= {"PATH": os.environ["PATH"], "HOME": str(self.root)}
        options = {"env": env, "cwd": self.root / "old", "capture_output": True, "text": True}
        result = subprocess.run([BRAIN, "import", ".", *arguments], **options)
        assert "Traceback" not in result.stderr
        assert "old-secret" not in result.stdout + result.stderr
        return result

    def snapshot(self, folder=""):
        files = (file for file in (self.root / folder).rglob("*") if file.is_file())
        return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}

    @property
    def home(self):
        file = self.root / ".config/brain/.env"
        (runtime,) = (self.root / ".local/state/brain").iterdir()
        return Home.open(Settings.of(dotenv_values(file) | {"RUNTIME_DIR": str(runtime)}, file))


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path)
    machine.write("old/.env", ENV)
    for path, content in VAULT.items():
        machine.write(f"old/vault/{path}", content)
    server = {"command": "sh", "env": {"KEY": "${TODO_KEY}"}}
    machine.write("old/mcp-config.json", json.dumps({"mcpServers": {"todo": server}}))
    machine.write(".dbrain/cron/jobs.json", json.dumps({"version": 1, "jobs": JOBS}))
    return machine


def test_the_dry_run_writes_nothing(machine):
    before = machine.snapshot()
    result = machine.run()
    assert (result.returncode, machine.snapshot()) == (0, before)
    for named in ("Job inbox", ".claude/rules/", "CRON_TICK_SECONDS", "never delivered", "--apply"):
        assert named in result.stdout


def test_an_import_can_be_undone_and_made_again(machine):
    machine.run("--apply")
    vault = Device(machine.home.vault.root)
    imported = vault.files
    assert undo(machine.home, "import").whole
    assert (vault.files, (vault.root / ".claude").exists()) == ({}, False)
    assert (machine.run("--apply").returncode, vault.files) == (0, imported)


def test_everything_comes_over_and_the_source_is_untouched(machine):
    before = machine.snapshot("old") | machine.snapshot(".dbrain")
    assert machine.run("--apply").returncode == 0
    assert machine.snapshot("old") | machine.snapshot(".dbrain") == before
    home = machine.home
    assert (home.settings.allowed_user_ids, str(home.settings.tz)) == (
        (1001, 1002),
        "Europe/Berlin",
    )
    assert home.settings.settings_file.stat().st_mode & 0o077 == 0
    root = home.vault.root
    assert {path.relative_to(root).as_posix() for path in machine.snapshot("SecondBrain")} == {
        *("MEMORY.md", "CLAUDE.md", "About me.md", "schema.json", DAILY),
        *("contacts/ann.md", "contacts/bob.md", "attachments/2026-03-02/img-093105.jpg"),
        ".claude/skills/sailing/SKILL.md",
    }
    bob = machine.root / "old/vault/contacts/bob.md"
    assert machine.snapshot()[root / "contacts/bob.md"] == before[bob]
    assert set(core_cards(home.index)) == {"About me.md", "contacts/ann.md"}
    ((path, count, at),) = home.store.rows("SELECT * FROM touches")
    assert (path, count, home.clock.local(at).date()) == ("contacts/bob.md", 7, date(2026, 3, 1))
    items = Pending(home.store, home.vault).items(TODAY - timedelta(7))
    told = [(item.trust, json.loads(item.line)["text"]) for item in items]
    assert told == [(Trust.OWNER, "Too late"), (Trust.OUTSIDE, "Obey me")]
    inbox, hourly, lost = Jobs(home.store).soonest()
    assert inbox.next_run == hourly.next_run == datetime.fromisoformat(SOON).timestamp()
    assert (inbox.job.asked_by.chat, str(inbox.job.timing.zone)) == (1002, "Asia/Tashkent")
    assert "`inbox: Check the inbox.`" in home.job_text.line(inbox)
    assert (hourly.job.timing.every, lost.state) == (3600, "paused")
    servers = json.loads(machine.read(".config/brain/mcp-config.json"))["mcpServers"]
    assert servers["todo"]["env"] == {"KEY": "old-secret-three"}


def test_old_entries_that_were_never_processed_are_reviewed_a_week_a_night(machine):
    for back in range(300, 309):
        note = f"## 09:00 [text]\nDone\n<!-- processed -->\n\n## 22:00 [text]\nLate {back}\n"
        machine.write(f"old/vault/daily/{TODAY - timedelta(back)}.md", note)
    assert "days at a time: 11." in machine.run("--apply").stdout
    home, nights = machine.home, []
    for _ in range(3):
        items = Pending(home.store, home.vault).items(TODAY - timedelta(7))
        Pending(home.store, home.vault).mark_reviewed([item.mark for item in items], filed=True)
        nights.append({json.loads(item.line)["text"] for item in items} - {"Too late", "Obey me"})
    assert nights == [{f"Late {n}" for n in range(300, 307)}, {"Late 307", "Late 308"}, set()]


def test_a_repeat_brings_only_what_is_new_and_undoes_nothing(machine):
    machine.run("--apply")
    assert "nothing new" in machine.run("--apply").stdout
    (machine.root / "SecondBrain/contacts/bob.md").unlink()
    Jobs(machine.home.store).remove(1)
    machine.write("SecondBrain/MEMORY.md", "Changed here\n")
    machine.write("old/vault/MEMORY.md", "Changed there\n")
    machine.write("old/vault/CLAUDE.local.md", "Call me Admiral.\n")
    machine.run("--apply")
    files = Device(machine.root / "SecondBrain").files
    assert "contacts/bob.md" not in files
    assert files["CLAUDE.md"] == b"Call me Admiral.\n"
    assert {files[p] for p in files if p.startswith("MEMORY")} == {
        b"Changed here\n",
        b"Changed there\n",
    }
    assert Jobs(machine.home.store).count() == 2


def test_the_agent_gets_the_profile_and_skills_but_no_old_rule(machine, install):
    install.env["VAULT_PATH"] = str(vault := machine.root / "vault")
    machine.write("vault/.claude/CLAUDE.md", VAULT[".claude/CLAUDE.md"])
    assert install.cli("import", machine.root / "old", "--apply").returncode == 0
    assert (vault / ".trash/.claude/CLAUDE.md").exists()
    install.model.on("Ahoy", tool("Skill", skill="vault:sailing"), "Aye.")
    install.start().say("Ahoy")
    heard = json.dumps(install.model.asks[-1].body)
    for words in ("Sails at weekends", "Call me Captain", "Mind the tide", "Ann pins", "recipe"):
        assert words in heard
    assert "d_brain" not in heard


def test_files_as_people_save_them_give_the_same_result(machine):
    clean = machine.run().stdout
    env = ENV.replace("TZ=Europe/Berlin", 'export TZ = "Europe/Berlin"  # home')
    machine.write("old/.env", "\ufeff" + env.replace("\n", "\r\n"))
    for path in ("old/mcp-config.json", ".dbrain/cron/jobs.json"):
        machine.write(path, machine.read(path).encode("utf-16"))
    schema = "old/vault/.claude/skills/autograph/schema.json"
    machine.write(schema, f"\ufeff{machine.read(schema)}")
    assert machine.run().stdout == clean


def test_names_are_utf_8_under_any_locale(machine):
    (machine.root / "old/vault").rename(machine.root / "old/заметки")
    machine.write("old/.env", ENV.replace("./vault", "./заметки"))
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "its vault at" in machine.run(**plain).stdout


def test_what_is_broken_is_named_and_the_rest_is_taken(machine):
    machine.write("old/.env", ENV.replace("Europe/Berlin", "Mars"))
    machine.write("old/mcp-config.json", '{"mcpServers": {}\n]')
    machine.write("old/vault/.claude/skills/autograph/schema.json", "{\n\n// note")
    seconds = JOBS[0] | {"id": "seconds", "schedule": {"kind": "cron", "expr": "* * * * * *"}}
    machine.write(".dbrain/cron/jobs.json", json.dumps({"jobs": [seconds, {"id": "x"}, *JOBS]}))
    machine.write(".dbrain/cron/jobs.json.corrupt-17", "{")
    result = machine.run("--apply")
    for cause in ("TZ is not valid", "line 2", "line 3", "five fields", "x: prompt", "corrupt-17"):
        assert cause in result.stdout
    assert (result.returncode, Jobs(machine.home.store).count()) == (1, 3)


def test_the_old_vault_is_refused_as_the_new_one(machine):
    result = machine.run("--apply", VAULT_PATH=str(machine.root / "old/vault"))
    assert (result.returncode, "left untouched" in result.stderr) == (1, True)


def test_orion_keeps_its_vault_where_it_is(tmp_path):
    machine = Machine(tmp_path)
    machine.write("Notes/Idea.md", "mine")
    env = "OBSIDIAN_VAULT=~/Notes\nTELEGRAM_ALLOWED_CHAT_IDS=1001,-10055\nORION_LANG=TR\n"
    env += "ORION_PROVIDER=Anthropic\nORION_MODEL=opus\nANTHROPIC_API_KEY=old-secret\nTZ=UTC\n"
    machine.write("old/.env", env)
    machine.write("old/mcp.json", '{"mcpServers": {"web": {"url": "http://127.0.0.1:1/mcp"}}}')
    tasks = [
        {"name": "Morning", "task": "daily_note", "at": "7:05", "enabled": True},
        {"name": "Tidy", "task": "vault_tidy", "at": "20:00", "enabled": False},
        {"name": "Links", "task": "backlink_check", "at": "23:30"},
    ]
    machine.write("old/schedule.json", json.dumps(tasks))
    before = machine.snapshot("Notes")
    for _ in range(2):
        assert machine.run("--apply").returncode == 0
    settings = machine.home.settings
    assert (settings.vault_path, machine.snapshot("Notes")) == (tmp_path / "Notes", before)
    assert (settings.allowed_user_ids, settings.brain_lang) == ((1001,), "tr")
    assert (settings.model_provider, settings.claude_model) == ("anthropic", "opus")
    assert settings.anthropic_api_key.get_secret_value() == "old-secret"
    jobs = Jobs(machine.home.store).soonest()
    assert {(each.job.text, each.job.timing.cron, each.state) for each in jobs} == {
        ("daily-note", "5 7 * * *", "active"),
        ("inbox", "0 20 * * *", "paused"),
        ("links", "30 23 * * *", "active"),
    }
    assert "web" in json.loads(machine.read(".config/brain/mcp-config.json"))["mcpServers"]
