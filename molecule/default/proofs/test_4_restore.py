import time
from types import SimpleNamespace

import pytest
import yaml

from tests.roles.guest import GUESTS, INVENTORY, STATE, VAULT

NOTES = "find . -type f -exec sha256sum {} + | sort"
MARKDOWN = NOTES.replace("-type f", "-name '*.md'")
REPOSITORY = "/home/githost/backups"  # Since the last module, which reached it by SFTP.
IDENTITY = f"cat {STATE}/.ssh/deploy-key /var/lib/brain-syncthing/{{cert,key}}.pem | sha256sum"


def write_inventory(laptop, **addresses):
    shared = yaml.safe_load((INVENTORY / "hosts.yml").read_text())["brains"]["vars"]
    shared = {name: value for name, value in shared.items() if name.startswith("brain_")}
    shared |= {"backup_key_file": f"{GUESTS}/first/backup-key", "rollout_trial_seconds": 1}
    hosts = {host: {"ansible_host": address} for host, address in addresses.items()}
    laptop.inventory.write_text(yaml.dump({"brains": {"hosts": hosts, "vars": shared}}))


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
    assert "The last backup failed" in guest.attempt("brain doctor").stdout

    start = int(time.time())
    guest.run("systemctl start brain-backup.service")
    assert int(guest.run(f"stat -c %Y {STATE}/backup.ok")) >= start
    guest.wait(lambda: guest.is_over("backup"), "the end of the alert")
    # By now, so are the crash loops of the earlier tests.
    assert all(map(guest.is_over, ("bot", "session", "jobs")))
    assert "has stopped" not in guest.run("brain status")


def test_the_backup_tag_does_its_whole_job(guest, laptop):
    """It also takes the backups back to the server's own disk, for the move below."""
    write_inventory(laptop, dana="first")
    laptop.make("deploy", "ARGS=--tags=backup -e backup_schedule=03:17 -e welcome_doctor=false")
    assert "03:17:00 Europe/Berlin" in guest.run("systemctl show brain-backup.timer")
    assert guest.run(f"cat {STATE}/backup.ok") == "local"


def test_a_mistyped_key_changes_nothing(guest, laptop):
    key, pids = guest.run("cat /etc/brain-backup/restic-key"), guest.pids()
    options = "ARGS=--skip-tags=firewall,updates -e backup_key=mistyped -e backup_replace=true"
    assert "has another key than backup_key" in laptop.make("restore", options, fails=True)
    assert guest.run("cat /etc/brain-backup/restic-key") == key
    assert guest.pids() == pids


@pytest.fixture(scope="module")
def moved(first, boot, laptop):
    """With a message and a reminder that no backup holds yet."""
    second = boot("second")
    write_inventory(laptop, dana="first")
    first.run("brain jobs add --say 'Water the plants' --every 604800")
    first.say("Sent just before the move")
    first.run("runuser -u brain-agent -- sh -c 'echo signed in >/var/lib/brain-agent/login'")
    notes, journal = first.run(f"cd {VAULT}; {NOTES}"), first.query("SELECT * FROM journal")
    output = laptop.make("move", "TO=admin@second", "ARGS=-e brain_vault_path=/srv/notes")
    return SimpleNamespace(second=second, notes=notes, journal=journal, output=output)


def test_a_move_is_one_command_and_loses_nothing(guest, laptop, moved):
    second = moved.second
    assert "All is well" in moved.output
    assert "ansible_host: second" in laptop.inventory.read_text()
    assert guest.attempt("systemctl is-enabled brain.target").stdout.strip() == "disabled"

    assert second.run(f"cd /srv/notes; {NOTES}") == moved.notes
    assert second.run(f"set -o pipefail; {IDENTITY}") == guest.run(IDENTITY)
    assert second.run("runuser -u brain-agent -- cat /var/lib/brain-agent/login") == "signed in"
    assert "projects/Pilot.md" in moved.journal
    assert second.query("SELECT * FROM journal") == moved.journal
    assert "Water the plants" in second.run("brain jobs list")
    assert "OK" in second.say("Sent to the new host")
    assert "Sent to the new host" in second.run("cat /srv/notes/daily/*")
    change = second.query("SELECT changeset FROM journal WHERE path = 'thoughts/Reboot.md' LIMIT 1")
    second.run(f"brain undo {change}")
    second.run("test ! -e /srv/notes/thoughts/Reboot.md")


def test_uninstall_acts_on_one_of_two_hosts_and_keeps_the_data_unless_told(guest, laptop, moved):
    write_inventory(laptop, dana="second", omar="first")
    notes, others = guest.run(f"cd {VAULT}; {MARKDOWN}"), moved.second.pids()
    snapshots = guest.run("ls /var/backups/brain/snapshots")
    assert "Name one of dana, omar" in laptop.make("uninstall", fails=True)
    assert "There is no host omra" in laptop.make("uninstall", "HOST=omra", fails=True)

    laptop.make("uninstall", "HOST=omar")
    assert guest.run(f"cd {VAULT}; {MARKDOWN}") == notes
    assert guest.run("ls /var/backups/brain/snapshots") != snapshots
    guest.run(f"test -s {STATE}/state.db")
    assert guest.attempt("pgrep -u brain,brain-agent").stdout == ""
    assert guest.run("nft list tables; find /opt /etc/systemd /usr/local -name 'brain*'") == ""

    terminal = laptop.terminal("uninstall", "HOST=omar", "ARGS=-e uninstall_data=true")
    terminal.answer("Type omar to go on", "omar")
    terminal.finish()
    assert guest.run("ls /srv/brain; find /etc /var/lib /var/backups -name 'brain*'") == ""
    assert guest.attempt("id brain").returncode

    assert moved.second.pids() == others
    assert "OK" in moved.second.say("Sent to the other owner")
    assert "Sent just before the move" in moved.second.run("cat /srv/notes/daily/*")
