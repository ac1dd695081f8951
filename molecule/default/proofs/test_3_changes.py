import re
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.fakes import deepgram, model, telegram
from tests.roles.guest import CHECKOUT, GUESTS, STATE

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
    )

    assert done.returncode
    assert "broken on purpose" in done.stdout
    assert "Rolled back to" in done.stdout
    assert guest.run("readlink /opt/brain/current") == release
    assert guest.query("PRAGMA user_version") == version
    assert "Europe/Berlin" in guest.run("cat /etc/brain/.env")
    assert "OK" in guest.say("Sent after the rollback")
    assert guest.alerts == alerts


def test_a_changed_secret_restarts_only_its_reader_and_is_never_shown(guest, tmp_path):
    (tmp_path / "password").write_text("made-up-vault-password")
    (tmp_path / "secrets.yml").write_text("brain_deepgram_api_key: made-up-second-key\n")
    unseal = f"--vault-password-file={tmp_path}/password"
    seal = [
        Path(sys.executable).with_name("ansible-vault"),
        "encrypt",
        unseal,
        tmp_path / "secrets.yml",
    ]
    subprocess.run(seal, input="", capture_output=True, text=True, check=True)
    options, before = [unseal, f"-e@{tmp_path}/secrets.yml", "--diff", "-vvv"], guest.pids()

    output = guest.deploy("--check", *options)
    assert restarted(guest, before) == set()
    assert guest.run("cat /etc/brain/credentials/DEEPGRAM_API_KEY") == deepgram.KEY

    output += guest.deploy(*options)
    assert restarted(guest, before) == {"bot"}
    assert guest.run("cat /etc/brain/credentials/DEEPGRAM_API_KEY") == "made-up-second-key"

    output += guest.run("journalctl --output cat")
    secrets = ["made-up-second-key", telegram.TOKEN, model.KEY]
    secrets.append((GUESTS / "first/backup-key").read_text())
    assert not [secret for secret in secrets if secret in output]


def test_with_no_user_id_a_link_makes_the_owner(guest):
    before = guest.pids()

    output = guest.deploy(ONLY_THE_APP, brain_allowed_user_ids=[], welcome_doctor=True)

    assert restarted(guest, before) == {"session", "jobs", "sync", "bot"}
    assert "Nobody is let in" in " ".join(output.split()), output
    code = re.search(r"t\.me/brain_bot\?start=(\S+)", output)[1]
    guest.telegram.say(f"/start {code}")
    assert "OK" in guest.say("Sent by the new owner")


def test_an_upgrade_saves_the_database_and_keeps_two_releases(guest, tmp_path):
    old, before = guest.run("readlink /opt/brain/current"), guest.pids()
    entries = guest.query("SELECT count(*) FROM entries")

    guest.deploy(ONLY_THE_APP, release_wheel=wheel_with(tmp_path, {"brain/novelty.py": ""}))

    new = guest.run("readlink /opt/brain/current")
    assert sorted(guest.run("ls -d /opt/brain/releases/*").split()) == sorted([old, new])
    assert restarted(guest, before) == set(before)
    saved = f"sqlite3 'file:{STATE}/before-upgrade.db?immutable=1' 'SELECT count(*) FROM entries'"
    assert guest.run(saved) == entries
    assert "OK" in guest.say("Sent after the upgrade")
