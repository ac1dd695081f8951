"""The playbook's checks on the controller. The host here is one that cannot be reached."""

import json

import pytest

from tests.roles.guest import playbook

GOOD = {
    "brain_telegram_bot_token": "{{ 1000 + groups.brains.index(inventory_hostname) }}:made-up",
    "brain_timezone": "Europe/Berlin",
    "brain_allowed_user_ids": [1001, 1002],
}
BAD = {
    "token": (
        {"brain_telegram_bot_token": "made-up-typo"},
        "brain_telegram_bot_token is not valid",
    ),
    "no_token": ({"brain_telegram_bot_token": ""}, "`make secrets HOST=no_token`"),
    "zone": ({"brain_timezone": "Berlin"}, "brain_timezone is not valid"),
    "ids": ({"brain_allowed_user_ids": ["@dana"]}, "brain_allowed_user_ids is not valid"),
    "no_key": ({"brain_settings": {"MODEL_PROVIDER": "anthropic"}}, "brain_model_key is not"),
    "no_extras": ({"brain_settings": {"SPEECH_ENGINE": "local"}}, "Set brain_extras to true"),
    "typo": ({"brain_settings": {"CLAUDE_MODLE": "opus"}}, "Did you mean CLAUDE_MODEL?"),
    "key_typo": (
        {"brain_keys": {"TAVILY_KEY": "made-up"}},
        "TAVILY_KEY in brain_keys is not known",
    ),
    "blank_keys": ({"brain_keys": None}, "brain_keys is blank"),
    "blank_ports": ({"firewall_open_ports": None}, "firewall_open_ports is blank"),
    "blank_place": ({"backup_repository": None}, "backup_repository is blank"),
    "no_switch": ({"brain_extras": "maybe"}, "brain_extras is not valid. Set it to true or"),
    "fixed": ({"brain_settings": {"RUNTIME_DIR": "/srv/x"}}, "RUNTIME_DIR cannot be set"),
    "vault": ({"brain_vault_path": "/srv/../etc"}, "brain_vault_path is not valid"),
    "nested": ({"backup_repository": "/srv/brain"}, "backup_repository is not valid"),
    "domain": (
        {"web_domain": "https://b.example.org"},
        "web_domain is not valid. Set it to a name",
    ),
    "port": ({"firewall_open_ports": [443]}, "443 in firewall_open_ports"),
    # What YAML makes of an unquoted 5:30.
    "reboot": ({"updates_reboot_time": 330}, "updates_reboot_time is not valid"),
    "unquoted": ({"brain_settings": {"NIGHTLY_TIME": 1350}}, "Put the time in quotes"),
    "no_gateway": (
        {"brain_settings": {"MODEL_PROVIDER": "openai"}, "brain_model_key": "made-up"},
        "Set gateway_enabled",
    ),
    "misspelt": ({"backup_repositry": "s3:made-up"}, "Did you mean backup_repository?"),
    "shortened": ({"brain_deepgram_key": "made-up"}, "Did you mean brain_deepgram_api_key?"),
    "singular": ({"firewall_open_port": ["443/tcp"]}, "Did you mean firewall_open_ports?"),
    "no_prefix": ({"model_key": "made-up"}, "Did you mean brain_model_key?"),
    "misplaced": ({"CLAUDE_MODEL": "opus"}, "Write it under brain_settings"),
    "type": ({"firewall_enabled": "maybe"}, "firewall_enabled is not valid. Set it to true or"),
    "schedule": ({"backup_schedule": "sometimes"}, "backup_schedule is not valid"),
    "period": ({"backup_keep": {"dayly": 3}}, "dayly in backup_keep is not known. Did you mean"),
    "service": ({"units_memory": {"bott": 5}}, "bott in units_memory is not known. Did you mean"),
    "device": ({"syncthing_devices": {"phone": "ABC"}}, "phone in syncthing_devices"),
    "discord": ({"brain_discord_bot_token": "made-up"}, "brain_discord_bot_token is not valid"),
    "discord_ids": ({"brain_discord_user_ids": ["dana"]}, "brain_discord_user_ids is not valid"),
    "discord_twin": ({"brain_discord_bot_token": "a.made-up.b"}, "is discord_pair's too"),
    "discord_pair": ({"brain_discord_bot_token": "a.made-up.c"}, "is discord_twin's too"),
    "twin": ({"brain_telegram_bot_token": "7:made-up"}, "is other_twin's too"),
    "other_twin": ({"brain_telegram_bot_token": "7:made-up"}, "is twin's too"),
}
FINE = {
    "plain": {},
    "discord_only": {"brain_telegram_bot_token": "", "brain_discord_bot_token": "b.made-up.c"},
    "web_only": {"brain_telegram_bot_token": "", "web_domain": "b.example.org"},
    "ids_as_text": {"brain_allowed_user_ids": "1001,1002"},
    "one_id": {"brain_allowed_user_ids": 1001},
    # What YAML makes of an unquoted `off`.
    "switched_off": {"brain_settings": {"EMBEDDINGS": False, "NIGHTLY_TIME": False}},
    "reports": {"brain_settings": {"MORNING_TIME": False, "WEEKLY_TIME": "Fri 17:00"}},
    "weekly": {"backup_schedule": "Mon..Fri 04:30", "backup_keep": {"within-daily": "7d"}},
    "other_playbooks": {"backup_user": "dana", "vault_brain_model_key": "made-up"},
    "key_apart": {
        "brain_settings": {"MODEL_PROVIDER": "deepseek"},
        "brain_keys": {"DEEPSEEK_API_KEY": "made-up"},
    },
    "left_blank": {"brain_model_key": None},
    "api_key": {"brain_settings": {"MODEL_PROVIDER": "anthropic", "ANTHROPIC_API_KEY": "made-up"}},
}


def run(folder, name, hosts, *arguments, **variables):
    (folder / "ssh").write_text("#!/bin/sh\nexit 255\n")
    (folder / "ssh").chmod(0o755)
    shared = GOOD | {"ansible_ssh_executable": str(folder / "ssh")}
    (folder / "hosts.yml").write_text(json.dumps({"brains": {"hosts": hosts, "vars": shared}}))
    return playbook(name, *arguments, inventory=folder / "hosts.yml", **variables).stdout


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    """One run, with a host for each case."""
    hosts = {name: variables for name, (variables, _) in BAD.items()} | FINE
    return run(tmp_path_factory.mktemp("inventory"), "site", hosts)


@pytest.mark.parametrize("case", BAD)
def test_a_bad_variable_is_named_in_one_line_before_the_host_is_touched(output, case):
    complaint, _ = [line for line in output.splitlines() if line.startswith(f"{case}: ")]
    assert BAD[case][1] in complaint


@pytest.mark.parametrize("case", FINE)
def test_good_variables_go_on_to_the_host(output, case):
    assert f"{case}: cannot be reached" in output


@pytest.mark.parametrize("variable", ["brain_settings", "brain_keys"])
def test_a_second_set_of_settings_drops_none_of_the_first_in_silence(tmp_path, variable):
    files = {
        "group_vars/brains": {"DEEPSEEK_API_KEY": "made-up", "BRAIN_LANG": "ru"},
        "host_vars/drops": {"BRAIN_LANG": "tr"},
        "host_vars/repeats": {"DEEPSEEK_API_KEY": None, "BRAIN_LANG": "tr"},
        "host_vars/twice": {"DEEPSEEK_API_KEY": None, "BRAIN_LANG": "tr"},
    }
    for name, values in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.yml").write_text(json.dumps({variable: values}))
    hosts = {
        "drops": {},
        "repeats": {},
        "inherits": {},
        "twice": {variable: {"OCR_LANGUAGES": "eng"}},
    }
    output = run(tmp_path, "site", hosts)
    fault = f"Another {variable} replaces the one for"
    assert f"drops: {fault} brains, and lacks DEEPSEEK_API_KEY." in output
    assert f"twice: {fault} twice, and lacks OCR_LANGUAGES." in output
    assert "repeats: cannot be reached" in output
    assert "inherits: cannot be reached" in output
    assert "made-up" not in output


def test_no_secret_is_shown(output, tmp_path):
    hosts = {"bad": BAD["token"][0], "good": FINE["api_key"]}
    assert "made-up" not in output + run(tmp_path, "site", hosts, "-vvv")


@pytest.mark.parametrize("name", ["uninstall", "restore", "rollback", "move_out"])
def test_what_may_destroy_refuses_several_hosts(tmp_path, name):
    output = run(tmp_path, name, {"dana": {}, "omar": {}})
    assert "Name one of dana, omar" in output
    assert "cannot be reached" not in output


@pytest.mark.parametrize("typed", ["", "omar"])
def test_deleting_data_needs_the_name_of_the_host(tmp_path, typed):
    hosts, answers = {"dana": {}, "omar": {}}, {"uninstall_data": True, "uninstall_confirm": typed}
    output = run(tmp_path, "uninstall", hosts, "--limit=dana", **answers)
    assert "Nothing was changed" in output
    assert "cannot be reached" not in output


@pytest.mark.parametrize(
    ("tag", "roles"),
    [
        ("backup", "host backup units rollout"),
        ("sync", "host firewall deploy_key syncthing settings units rollout"),
        ("firewall", "host firewall"),
        ("updates", "host updates"),
    ],
)
def test_a_tag_takes_in_every_role_that_its_job_needs(tmp_path, tag, roles):
    tasks = run(tmp_path, "site", {"dana": {}}, "--list-tasks", f"--tags={tag}")
    assert [role for role in roles.split() if f" {role} : " not in tasks] == []


def test_a_command_that_fails_shows_its_reason(tmp_path):
    (tmp_path / "broken").write_text("#!/bin/sh\necho No room >&2; exit 1\n")
    (tmp_path / "broken").chmod(0o755)
    host = {"ansible_ssh_executable": str(tmp_path / "broken")}
    assert "No room" in run(tmp_path, "site", {"dana": host})


def test_an_empty_inventory_is_an_error(tmp_path):
    done = playbook("site", inventory=tmp_path / "missing.yml")
    assert done.returncode
    assert "No server is named" in done.stdout
