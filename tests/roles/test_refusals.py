"""The playbook's checks on the controller. The host here is one that cannot be reached."""

import json

import pytest

from tests.roles.guest import playbook

GOOD = {
    "brain_telegram_bot_token": "123456:made-up-token",
    "brain_timezone": "Europe/Berlin",
    "brain_allowed_user_ids": [1001, 1002],
}
BAD = {
    "token": ({"brain_telegram_bot_token": "made-up-typo"}, "TELEGRAM_BOT_TOKEN is not valid"),
    "no_token": ({"brain_telegram_bot_token": ""}, "brain_telegram_bot_token is empty"),
    "zone": ({"brain_timezone": "Berlin"}, "TZ is not valid"),
    "ids": ({"brain_allowed_user_ids": ["@dana"]}, "ALLOWED_USER_IDS is not valid"),
    "no_key": ({"brain_settings": {"MODEL_PROVIDER": "anthropic"}}, "is not set"),
    "no_extras": ({"brain_settings": {"SPEECH_ENGINE": "local"}}, "Set brain_extras to true"),
    "typo": ({"brain_settings": {"CLAUDE_MODLE": "opus"}}, "CLAUDE_MODLE in brain_settings"),
    "fixed": ({"brain_settings": {"RUNTIME_DIR": "/srv/x"}}, "RUNTIME_DIR cannot be set"),
    "vault": ({"brain_vault_path": "/srv/../etc"}, "brain_vault_path is not valid"),
    "nested": ({"backup_repository": "/srv/brain"}, "backup_repository is not valid"),
    "port": ({"firewall_open_ports": [443]}, "443 in firewall_open_ports"),
    # What YAML makes of an unquoted 5:30.
    "reboot": ({"updates_reboot_time": 330}, "updates_reboot_time is not valid"),
}
FINE = {
    "plain": {},
    "ids_as_text": {"brain_allowed_user_ids": "1001,1002"},
    "one_id": {"brain_allowed_user_ids": 1001},
    # What YAML makes of an unquoted `off`.
    "switched_off": {"brain_settings": {"EMBEDDINGS": False, "NIGHTLY_TIME": False}},
    "left_blank": {"brain_model_key": None},
    "api_key": {"brain_settings": {"MODEL_PROVIDER": "anthropic", "ANTHROPIC_API_KEY": "made-up"}},
}


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    """One run, with a host for each case."""
    inventory = tmp_path_factory.mktemp("inventory") / "hosts.json"
    hosts = {name: variables for name, (variables, _) in BAD.items()} | FINE
    shared = GOOD | {"ansible_ssh_executable": "/bin/false"}
    inventory.write_text(json.dumps({"brains": {"hosts": hosts, "vars": shared}}))
    return playbook("site", "-vvv", inventory=inventory).stdout


@pytest.mark.parametrize("case", BAD)
def test_a_bad_variable_is_named_before_the_host_is_touched(output, case):
    complaint = output.split(f"fatal: [{case} -> ")[1].split("fatal:")[0]
    assert BAD[case][1] in " ".join(complaint.split())
    assert f"<{case}> SSH: EXEC" not in output


@pytest.mark.parametrize("case", FINE)
def test_good_variables_go_on_to_the_host(output, case):
    assert f"<{case}> SSH: EXEC" in output


def test_no_secret_is_shown(output):
    assert "made-up" not in output


def test_an_empty_inventory_is_an_error(tmp_path):
    done = playbook("site", inventory=tmp_path / "missing.yml")
    assert done.returncode
    assert "No server is named" in done.stdout
