"""From the first release to the checkout and back."""

import subprocess
import threading

import pytest

from tests.roles.guest import CHECKOUT, STATE

FIRST_RELEASE = "148c392"


@pytest.fixture(scope="module")
def guest(boot):
    return boot("older")


def test_an_upgrade_from_the_first_release_loses_no_message(guest, laptop, tmp_path):
    files = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=CHECKOUT)
    subprocess.run(["tar", "-x"], input=files, cwd=tmp_path, check=True)
    (tmp_path / ".tools").symlink_to(CHECKOUT / ".tools")
    guest.deploy("--skip-tags=firewall,updates", checkout=tmp_path, rollout_trial_seconds=1)
    guest.say("Sent to the first release")
    guest.run("brain jobs add --say 'Feed the cat' --every 604800")
    messages, done = [], threading.Event()

    def keep_sending():
        while not done.wait(3):
            messages.append(guest.telegram.say(f"Arrived as number {len(messages)}."))

    (sender := threading.Thread(target=keep_sending)).start()
    try:
        output = guest.deploy(checkout=laptop.checkout, rollout_trial_seconds=1)
    finally:
        done.set()
        sender.join()

    guest.say("Sent to the new release")
    unfiled = "SELECT count(*) FROM entries WHERE filed < revision"
    guest.wait(lambda: guest.query(unfiled) == "0", "every message to be filed")
    daily = guest.daily
    assert {daily.count(message["text"]) for message in messages} == {1}
    assert "Feed the cat" in guest.run("brain jobs list")
    assert "To decline" in output
    assert "Sent to the first" in guest.run(
        "brain restic dump latest $(ls /srv/brain/vault/daily/*.md | head -n 1)"
    )


def test_going_back_is_a_command_that_asks_before_it_undoes_a_migration(guest):
    refused = guest.play("rollback", backup_first=False)
    assert refused.returncode
    assert "rollout_old_database=true" in refused.stdout

    guest.deploy(name="rollback", rollout_old_database=True, rollout_trial_seconds=1)

    assert guest.query("PRAGMA user_version") == "6"
    assert "OK" in guest.say("Sent after going back")
    assert "Sent to the new release" in guest.daily
    guest.run(f"test -s {STATE}/before-rollback.db")
