"""Git, Syncthing and an SFTP backup, each with its other end on the guest's own loopback."""

import re

from tests.roles.guest import FAKE_URLS, STATE, VAULT

REMOTE = "/home/githost/vault.git"
KEY = f"{STATE}/.ssh/deploy-key"
OWNER = "runuser -u githost --"
KEYS = "/home/githost/.ssh"
PHONE = "/home/githost/phone"


def test_the_vault_reaches_a_git_host_a_phone_and_a_backup_server(guest):
    phone = guest.run(f"""
        useradd --create-home --password '*' githost
        apt-get install -y --no-install-recommends syncthing >/dev/null
        cd /
        {OWNER} mkdir -m 700 {KEYS}
        {OWNER} git init -q --bare -b main {REMOTE}
        {OWNER} ssh-keygen -q -t ed25519 -N '' -f {KEYS}/backup
        {OWNER} cp {KEYS}/backup.pub {KEYS}/authorized_keys
        {OWNER} syncthing generate --home {PHONE} --no-default-folder --skip-port-probing >/dev/null
        {OWNER} syncthing serve --home {PHONE} --device-id
    """)
    variables = {
        "brain_settings": FAKE_URLS | {"VAULT_GIT_REMOTE": f"ssh://githost@127.0.0.1:2222{REMOTE}"},
        "syncthing_devices": {"phone": phone},
        "syncthing_address": "127.0.0.1",
        # By another name, or git would be let in with the backup's key.
        "backup_repository": "sftp://githost@localhost:2222/backups",
        "backup_ssh_key": guest.run(f"cat {KEYS}/backup"),
        "rollout_trial_seconds": 1,
    }
    output = guest.deploy(**variables)
    guest.run("ls /home/githost/backups/snapshots/*")
    guest.telegram.wait_sent("Sync is not working")
    assert "Permission denied" in guest.attempt(f"runuser -u brain-agent -- cat {KEY}").stderr
    assert "tcp dport 22000 accept" in guest.run("nft list table inet brain")

    key = re.search(r"ssh-ed25519 [\w+/=]+", output)[0]
    server = re.search(r"add the device\s+([A-Z2-7-]{63})", output)[1]
    guest.run(f"""
        echo '{key}' >>{KEYS}/authorized_keys
        sed -e 's/{phone}/{server}/; s|{VAULT}|/home/githost/notes|; s/:22000/:22001/' \\
            -e 's|/var/lib/brain-syncthing|{PHONE}|' \\
            -e 's|dynamic|tcp://127.0.0.1:22000|' /etc/brain/syncthing.xml >{PHONE}/config.xml
        systemd-run --unit phone --uid githost syncthing serve --no-upgrade --home {PHONE}
    """)

    def finds(search):
        guest.wait(lambda: not guest.attempt(f"cd /; {OWNER} {search}").returncode, search)

    guest.say("A thought for every device")
    finds(f"git -C {REMOTE} grep -q 'for every device' main")
    finds("grep -rq 'for every device' /home/githost/notes")
    guest.run(f"cd /; {OWNER} sh -c 'umask 0; echo Typed on it >~/notes/Phone.md'")
    finds(f"git -C {REMOTE} grep -q 'Typed on it' main")
    assert guest.run(f"stat -c '%U %G %a' {VAULT}/Phone.md") == "brain brain-share 640"
    assert guest.run("brain sync").startswith("In sync")
    assert guest.show("sync", "NRestarts") == guest.show("syncthing", "NRestarts") == "0"
    assert not re.search(r"changed=[1-9]", guest.deploy("--tags=sync,backup", **variables))
    # Under its unit's sandbox, it asks Syncthing too. The notes arrive, so it sends nothing.
    copies = len(guest.telegram.calls["sendDocument"])
    assert guest.run("brain backup") == "Saved."
    assert len(guest.telegram.calls["sendDocument"]) == copies
    [line] = re.findall("✓ Copy off the server.*", guest.attempt("brain doctor").stdout)
    assert "not reaching" not in line
    guest.run("systemctl stop phone")
