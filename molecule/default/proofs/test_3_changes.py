import re
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.fakes import calendar, deepgram, model, telegram
from tests.fakes.model import tool
from tests.roles.guest import CHECKOUT, FAKE_URLS, GUESTS, STATE

# These roles have nothing to change here, and skipping them saves time.
ONLY_THE_APP = "--skip-tags=firewall,updates,backup,sync"


def wheel_with(folder, files):
    """The checkout's wheel, with these files added or replaced."""
    source = max((CHECKOUT / "dist").glob("*.whl"), key=lambda file: file.stat().st_mtime)
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(folder / source.name, "w") as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | files).items():
            new.writestr(name, content)
    return str(folder / source.name)


def restarted(guest, before):
    return {service for service, pid in guest.pids().items() if pid != before[service]}


def test_a_broken_release_is_rolled_back_with_its_migration(guest, tmp_path):
    release, version = guest.run("readlink /opt/brain/current"), guest.query("PRAGMA user_version")
    alerts = guest.alerts
    broken = {
        "brain/store/migrations/999_new.sql": "CREATE TABLE novelty (id INTEGER)",
        "brain/units/bot.py": "raise RuntimeError('broken on purpose')",
    }

    done = guest.play(
        "site",
        ONLY_THE_APP,
        release_wheel=wheel_with(tmp_path, broken),
        brain_timezone="Asia/Tokyo",
        rollout_trial_seconds=1,
    )

    assert done.returncode
    assert "broken on purpose" in done.stdout
    assert "Rolled back to" in done.stdout
    assert guest.run("readlink /opt/brain/current") == release
    assert guest.query("PRAGMA user_version") == version
    assert "Europe/Berlin" in guest.run("cat /etc/brain/.env")
    assert "OK" in guest.say("Sent after the rollback")
    assert guest.alerts == alerts


def test_a_release_in_which_claude_code_cannot_start_is_rolled_back(guest, tmp_path):
    guest.say("Remember the word zeppelin")
    release, file = guest.run("readlink /opt/brain/current"), "brain/agent/claude/launch.py"
    broken = (CHECKOUT / "app" / file).read_text().replace("--autocompact", "--autocompactt")

    wheel = wheel_with(tmp_path, {file: broken})
    done = guest.play("site", ONLY_THE_APP, release_wheel=wheel, rollout_trial_seconds=1)

    assert done.returncode
    assert done.stdout.count("unknown option") == 1, done.stdout
    assert "unknown option" in guest.run("brain logs")
    assert guest.run("readlink /opt/brain/current") == release
    guest.say("Which word was it?")
    assert "zeppelin" in str(guest.model.wait_asked("Which word").body["messages"])


def test_a_changed_setting_restarts_its_readers_and_no_secret_is_shown(guest, tmp_path):
    (tmp_path / "password").write_text("made-up-vault-password")
    (tmp_path / "secrets.yml").write_text(
        "brain_deepgram_api_key: made-up-second-key\n"
        f"brain_calendar_urls: [http://127.0.0.1:8082/{calendar.SECRET}.ics]\n"
    )
    feed = calendar.calendar(calendar.event("Yoga", "DTSTART:20250101T120000", "RRULE:FREQ=DAILY"))
    guest.run(f"""
        mkdir /run/feeds; printf %s '{feed.decode()}' >/run/feeds/{calendar.SECRET}.ics
        systemd-run -u feeds -p StandardError=null python3 -m http.server -d /run/feeds 8082
    """)
    unseal = f"--vault-password-file={tmp_path}/password"
    seal = [
        Path(sys.executable).with_name("ansible-vault"),
        "encrypt",
        unseal,
        tmp_path / "secrets.yml",
    ]
    subprocess.run(seal, input="", capture_output=True, text=True, check=True)
    options, before = [unseal, f"-e@{tmp_path}/secrets.yml", "--diff", "-vvv"], guest.pids()
    settings = FAKE_URLS | {"SYNC_SECONDS": 45, "DOCTOR_TIME": "off"}

    output = guest.deploy("--check", *options, brain_settings=settings)
    assert '+SYNC_SECONDS="45"' in output
    assert restarted(guest, before) == set()
    assert guest.run("cat /etc/brain/credentials/DEEPGRAM_API_KEY") == deepgram.KEY

    output += guest.deploy(*options, brain_settings=settings, rollout_trial_seconds=1)
    assert restarted(guest, before) == {"bot", "session", "jobs", "sync"}
    assert guest.run("systemctl list-units --all --no-legend 'brain-doctor.timer'") == ""
    assert guest.run("cat /etc/brain/credentials/DEEPGRAM_API_KEY") == "made-up-second-key"
    guest.wait(lambda: "Yoga" in guest.run("brain today"), "the calendar")
    assert "Yoga" in guest.say("/today")

    output += guest.run("journalctl --output cat")
    secrets = ["made-up-second-key", calendar.SECRET, telegram.TOKEN, model.KEY]
    secrets.append((GUESTS / "first/backup-key").read_text())
    assert not [secret for secret in secrets if secret in output]


@pytest.fixture(scope="module")
def upgrade(first, tmp_path_factory):
    """One deploy for the three tests below: a new release, no user id, and a workspace."""
    found = SimpleNamespace(
        release=first.run("readlink /opt/brain/current"),
        pids=first.pids(),
        entries=first.query("SELECT count(*) FROM entries"),
    )
    found.output = first.deploy(
        ONLY_THE_APP,
        release_wheel=wheel_with(tmp_path_factory.mktemp("wheel"), {"brain/novelty.py": ""}),
        brain_allowed_user_ids=[],
        brain_workspace_folders=["/srv/work"],
        rollout_trial_seconds=1,
        welcome_doctor=True,
    )
    return found


def test_an_upgrade_saves_the_database_and_keeps_two_releases(guest, upgrade):
    releases = {upgrade.release, guest.run("readlink /opt/brain/current")}
    assert len(releases) == 2
    head = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=CHECKOUT, text=True)
    assert head.strip() in guest.run("brain --version")
    assert f"({head.strip()}" in upgrade.output
    assert set(guest.run("ls -d /opt/brain/releases/*").split()) == releases
    assert restarted(guest, upgrade.pids) == set(upgrade.pids)
    saved = f"sqlite3 'file:{STATE}/before-upgrade.db?immutable=1' 'SELECT count(*) FROM entries'"
    assert guest.run(saved) == upgrade.entries


def test_with_no_user_id_a_link_makes_the_owner(guest, upgrade):
    assert "Nobody is let in" in " ".join(upgrade.output.split()), upgrade.output
    code = re.search(r"t\.me/brain_bot\?start=(\S+)", upgrade.output)[1]
    guest.telegram.say(f"/start {code}")
    assert "OK" in guest.say("Sent by the new owner")


def test_the_agent_works_in_a_declared_folder_and_no_other(guest, upgrade):
    assert "outside the folders" in guest.say("/add-dir /usr/share")
    assert "/srv/work" in guest.say("/add-dir /srv/work")
    agent = f"nsenter --mount --target {guest.show('tmux', 'MainPID')} runuser -u brain-agent --"
    guest.run(f"{agent} sh -c 'echo Left by the agent >/srv/work/plan.txt'")
    guest.model.on("the plan", tool("Read", file_path="/srv/work/plan.txt"), "Read it.")
    assert "Read it." in guest.say("Read the plan")
    assert "Left by the agent" in guest.model.wait_asked("the plan", round=1).results[0]
    found = guest.say("/search agent left")
    assert "/srv/work/plan.txt" in found
    assert "could not be searched" not in found
    guest.model.on("the code", tool("search", query="agent left"), "Found it.")
    assert "Found it." in guest.say("Search the code")
    assert "/srv/work/plan.txt" in guest.model.wait_asked("the code", round=1).results[0]
