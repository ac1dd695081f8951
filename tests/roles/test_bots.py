"""The units that each choice of tokens gives. The role runs here, in check mode."""

import json
import os
import re
import sys

import pytest

from tests.roles.guest import CHECKOUT, playbook

HOSTS = {
    "telegram": {"brain_telegram_bot_token": "1:made-up"},
    "discord": {"brain_discord_bot_token": "a.made-up.token"},
    "web": {"web_domain": "b.example.org"},
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """For each host, its units' texts and its plain settings."""
    folder = tmp_path_factory.mktemp("bots")
    shared = {
        "ansible_connection": "local",
        "ansible_python_interpreter": sys.executable,
        "brain_timezone": "UTC",
        "brain_keys": {"HEARTBEAT_URL": "https://monitor.example/made-up"},
        "host_systemd": 257,
    }
    (folder / "hosts.yml").write_text(json.dumps({"brains": {"hosts": HOSTS, "vars": shared}}))
    save = {
        "dest": f"{folder}/{{{{ inventory_hostname }}}}",
        "content": "{{ units_texts | combine(brain_checked.plain) | to_json }}",
    }
    others = [f"{CHECKOUT}/roles/{role}" for role in ("gateway", "backup", "syncthing", "web")]
    variables = [f"{role}/{kind}/main.yml" for role in others for kind in ("defaults", "vars")]
    tasks = [
        {"import_role": {"name": f"{CHECKOUT}/roles/brain"}},
        {"set_fact": {"ansible_facts": {"architecture": "x86_64"}}},
        {"import_role": {"name": f"{CHECKOUT}/roles/units"}},
        {"copy": save, "check_mode": False},
    ]
    play = {"hosts": "brains", "gather_facts": False, "vars_files": variables, "tasks": tasks}
    (folder / "play.yml").write_text(json.dumps([play]))
    name = os.path.relpath(folder / "play", CHECKOUT / "playbooks")
    done = playbook(name, "--check", inventory=folder / "hosts.yml")
    assert done.returncode == 0, done.stdout
    return {host: json.loads((folder / host).read_text()) for host in HOSTS}


def test_a_bot_is_there_only_with_its_token(made):
    optional = ["brain-bot.service", "brain-discord.service", "brain-chat-copy.timer"]
    assert {host: [unit in made[host] for unit in optional] for host in HOSTS} == {
        "telegram": [True, False, True],
        "discord": [False, True, False],
        "web": [False, False, False],
    }
    assert [made[host]["SERVER_BOTS"] for host in HOSTS] == list(HOSTS)


def test_the_monitor_s_address_reaches_the_one_unit_that_calls_it(made):
    line = "LoadCredential=HEARTBEAT_URL"
    holders = [[name for name, text in made[host].items() if line in text] for host in HOSTS]
    assert holders == [["brain-bot.service"], ["brain-discord.service"], ["brain-jobs.service"]]


def test_discord_has_the_bot_s_sandbox_and_its_token_reaches_only_those_who_call_it(made):
    bot, units = made["telegram"]["brain-bot.service"], made["discord"]
    bot = bot.replace("TELEGRAM", "DISCORD").replace("Telegram", "Discord")
    assert units["brain-discord.service"] == re.sub("(?<=unit )bot|(?<=brain-)bot", "discord", bot)
    holders = [name for name, text in units.items() if "LoadCredential=DISCORD_BOT_TOKEN" in text]
    assert holders == ["brain-doctor.service", "brain-alert@.service", "brain-discord.service"]
    assert "made-up" not in json.dumps(made)
