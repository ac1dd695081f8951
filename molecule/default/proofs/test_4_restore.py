import subprocess
import time

import pytest

from tests.roles.guest import GUESTS, STATE, VAULT, Guest

NOTES = "find . -type f -exec sha256sum {} + | sort"
MARKDOWN = NOTES.replace("-type f", "-name '*.md'")
REPOSITORY = "/home/githost/backups"  # Since the last module, which reached it by SFTP.
IDENTITY = f"cat {STATE}/.ssh/deploy-key /var/lib/brain-syncthing/{{cert,key}}.pem | sha256sum"


@pytest.fixture
def second(fakes):
    guest = Guest("second", *fakes)
    guest.power("up")
    yield guest
    guest.disconnect()
    guest.power("down")


def test_a_backup_is_encrypted(guest):
    assert guest.run("systemctl is-active brain-backup.timer") == "active"
    assert "projects/Pilot.md" in guest.run("brain restic ls latest")
    assert guest.attempt(f"grep -r Pilot {REPOSITORY}").returncode == 1


def test_a_new_installation_does_not_back_up_over_an_old_one(guest):
    snapshots = guest.run("brain restic list snapshots")
    guest.run(f"mv {STATE}/backup.ours /run")
    try:
        assert guest.attempt("systemctl start brain-backup.service").returncode
    finally:
        guest.run(f"mv /run/backup.ours {STATE}")
    assert "another installation" in guest.run("brain logs")
    assert guest.run("brain restic list snapshots") == snapshots
    guest.telegram.wait_sent("brain-backup.service")
    assert "brain-backup.service" in guest.run("brain status")

    start = int(time.time())
    guest.run("systemctl start brain-backup.service")
    assert int(guest.run(f"stat -c %Y {STATE}/backup.ok")) >= start
    guest.wait(lambda: guest.is_over("backup"), "the end of the alert")
    # By now, so are the crash loops of the earlier tests.
    assert all(map(guest.is_over, ("bot", "session", "jobs")))
    assert "has stopped" not in guest.run("brain status")


def test_a_second_host_takes_over_from_the_backup(guest, second):
    guest.run("brain jobs add --say 'Water the plants' --every 604800")
    guest.run("systemctl stop brain.target $(systemctl show -P ConsistsOf brain.target)")
    guest.run("systemctl start brain-backup.service")
    notes, journal = guest.run(f"cd {VAULT}; {NOTES}"), guest.query("SELECT * FROM journal")
    source, target = (GUESTS / name / "root" for name in ("first", "second"))
    subprocess.run(["cp", "-r", f"{source}{REPOSITORY}", target / "var/backups/brain"], check=True)
    second.connect()

    output = second.deploy(
        name="restore", brain_vault_path="/srv/notes", welcome_doctor=True, rollout_trial_seconds=1
    )
    assert "All is well" in output

    assert second.run(f"cd /srv/notes; {NOTES}") == notes
    assert second.run(f"set -o pipefail; {IDENTITY}") == guest.run(IDENTITY)
    assert "projects/Pilot.md" in journal
    assert second.query("SELECT * FROM journal") == journal
    assert "Water the plants" in second.run("brain jobs list")
    assert "OK" in second.say("Sent to the new host")
    assert "Sent to the new host" in second.run("cat /srv/notes/daily/*")
    change = second.query("SELECT changeset FROM journal WHERE path = 'thoughts/Reboot.md' LIMIT 1")
    second.run(f"brain undo {change}")
    second.run("test ! -e /srv/notes/thoughts/Reboot.md")
    second.run("systemctl start brain-backup.service")


def test_uninstall_keeps_the_data_unless_told(guest):
    notes = guest.run(f"cd {VAULT}; {MARKDOWN}")
    guest.run("systemctl start brain.target")

    guest.deploy(name="uninstall")
    assert guest.run(f"cd {VAULT}; {MARKDOWN}") == notes
    guest.run(f"test -s {STATE}/state.db -a -s /var/backups/brain/config")
    assert guest.attempt("pgrep -u brain,brain-agent").stdout == ""
    assert guest.run("nft list tables; find /opt /etc/systemd /usr/local -name 'brain*'") == ""

    guest.deploy(name="uninstall", uninstall_data=True, uninstall_confirm="guest")
    assert guest.run("ls /srv/brain; find /etc /var/lib /var/backups -name 'brain*'") == ""
    assert guest.attempt("id brain").returncode
