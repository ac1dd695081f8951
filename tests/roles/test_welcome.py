"""A deploy's last lines. The role runs here, with a script in place of the server's `brain`."""

import json
import os
import sys

from tests.roles.guest import CHECKOUT, playbook

BRAIN = """#!/bin/sh
case $1 in
pair) echo "/start CODE" ;;
web) echo "https://b.example.org/LINK" ;;
esac
"""
FIRST = {"rollout_result": {"added": ["brain-session.service"]}}
HOSTS = {
    "discord": FIRST | {"brain_bots": ["discord"]},
    "browser": FIRST | {"brain_bots": []},
    "later": {"rollout_result": {"added": []}, "brain_bots": []},
}


def test_a_first_deploy_ends_in_the_way_in(tmp_path):
    (command := tmp_path / "brain").write_text(BRAIN)
    command.chmod(0o755)
    shared = {
        "ansible_python_interpreter": sys.executable,
        "ansible_user": "dana",
        "ansible_port": 2222,
        "brain_paths": {"command": str(command)},
        "brain_allowed_user_ids": [],
        "brain_model_key": "made-up",
        "backup_enabled": False,
    }
    (tmp_path / "hosts.yml").write_text(json.dumps({"brains": {"hosts": HOSTS, "vars": shared}}))
    roles = [f"{CHECKOUT}/roles/welcome"]
    play = {"hosts": "brains", "gather_facts": False, "connection": "local", "roles": roles}
    (tmp_path / "play.yml").write_text(json.dumps([play]))
    name = os.path.relpath(tmp_path / "play", CHECKOUT / "playbooks")
    done = playbook(name, inventory=tmp_path / "hosts.yml", welcome_is_local=False)

    assert done.returncode == 0, done.stdout
    assert done.stdout.count("/start CODE") == done.stdout.count("b.example.org/LINK") == 1
    assert "later: changed=0" in done.stdout
    assert "\n  ssh -t -p 2222 dana@browser brain web\n" in done.stdout
