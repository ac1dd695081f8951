"""The targets in deploy.mk, as far as they go with servers that cannot be reached."""

import shutil
import subprocess

import pytest
import yaml

from tests.fakes import discord, telegram
from tests.roles.controller import Controller

HOSTS = """brains:
  vars: {brain_timezone: UTC}
  hosts: {dana: {}, omar: {}}
"""
REST = [("Deepgram key", ""), ("setup-token", ""), ("time zone", "")]


@pytest.fixture(scope="module")
def controller(tmp_path_factory):
    controller = Controller(tmp_path_factory.mktemp("laptop"))
    # The first deploy's questions get in, and Ansible does not.
    ssh = '#!/bin/sh\ncase "$*" in *true) ;; *) exit 255 ;; esac\n'
    (controller.home / "bin/ssh").write_text(ssh)
    return controller


@pytest.fixture
def laptop(controller):
    shutil.rmtree(controller.inventory.with_name("host_vars"), ignore_errors=True)
    controller.inventory.write_text(HOSTS)
    return controller


def guided(laptop, *answers, **env):
    """Answer the first deploy's questions. Return its output, and the host's variables."""
    laptop.inventory.unlink()
    terminal = laptop.terminal("deploy", TZ="UTC", **env)
    for question, answer in (("The server", "root@rented"), *answers):
        terminal.answer(question, answer)
    output = terminal.finish(fails=True)
    assert "brain: cannot be reached" in output  # So the variables were accepted.
    return output, yaml.safe_load(laptop.inventory.read_text())["brains"]["hosts"]["brain"]


def test_the_questions_set_up_telegram(laptop):
    with telegram.FakeTelegram() as fake:
        answers = [("talk to it", ""), ("Bot token", telegram.TOKEN), *REST, ("that copy", "n")]
        output, variables = guided(laptop, *answers, TELEGRAM_API_URL=fake.url)
    assert "That is @brain_bot." in output
    assert variables["backup_chat_copy"] is False


def test_the_questions_set_up_discord_alone(laptop):
    with discord.FakeDiscord() as fake:
        tokens = [("Bot token", token) for token in ("a.revoked.token", discord.TOKEN)]
        url = fake.settings["DISCORD_API_URL"]
        output, _ = guided(laptop, ("talk to it", "Discord"), *tokens, *REST, DISCORD_API_URL=url)
    assert "Discord does not know that token" in output
    assert "That is @" in output
    assert "on the server alone" in output
    assert discord.TOKEN not in output + laptop.inventory.read_text()


def test_the_questions_set_up_the_browser_alone(laptop):
    names = [("A name", name) for name in ("203.0.113.7", "https://Brain.example.org/")]
    output, variables = guided(laptop, ("talk to it", "browser"), *names, *REST)
    assert "HTTPS needs a domain's name" in output
    assert variables["web_domain"] == "brain.example.org"


def test_help_lists_the_targets(laptop):
    targets = {line.split()[1] for line in laptop.make("help").splitlines()}
    assert {"deploy", "move", "restore", "rollback", "run", "secrets", "test"} <= targets


def test_missing_secrets_are_one_line_that_no_warning_comes_before(laptop):
    first, second, *_ = laptop.make("deploy", "HOST=dana", fails=True).splitlines()
    assert first.startswith(
        "dana: brain_telegram_bot_token is not set. Run `make secrets HOST=dana`"
    )
    assert second == "dana: changed=0 failed=1"


def test_secrets_are_edited_with_no_password_to_think_of(laptop):
    editor = """EDITOR=sed -i '/telegram_bot_token/s/""/"1:made-up"/'"""
    assert "There is no host dnaa" in laptop.make("secrets", "HOST=dnaa", editor, fails=True)
    laptop.make("secrets", "HOST=dana", editor)

    [file] = laptop.inventory.parent.glob("host_vars/*/*")
    assert file.read_text().startswith("$ANSIBLE_VAULT")
    assert "dana: cannot be reached" in laptop.make("deploy", "HOST=dana", fails=True)


def test_keys_among_the_secrets_do_not_push_out_the_other_settings(laptop):
    laptop.inventory.write_text(
        HOSTS.replace("dana: {}", "dana: {brain_settings: {BRAIN_LANG: ru}}")
    )
    editor = "EDITOR=sed -i s/^brain_keys/brain_settings/"
    assert "Write brain_keys here" in laptop.make("secrets", "HOST=dana", editor, fails=True)


def test_a_file_with_its_own_password_is_asked_for_by_name(laptop, tmp_path):
    (file := laptop.inventory.parent / "host_vars/omar/secrets.yml").parent.mkdir(parents=True)
    file.write_text("brain_telegram_bot_token: '2:made-up'\n")
    (tmp_path / "password").write_text("made-up password")
    vault = [laptop.checkout / ".controller/bin/ansible-vault", "encrypt", file]
    vault += ["--vault-password-file", tmp_path / "password"]
    subprocess.run(vault, input="", capture_output=True, text=True, check=True)
    assert "is not set" in laptop.make("deploy", "HOST=dana", fails=True)

    terminal = laptop.terminal("deploy")
    terminal.answer("Password of inventory/host_vars/omar/secrets.yml", "mistyped")
    terminal.answer("Password of", "made-up password")
    assert "omar: cannot be reached" in terminal.finish(fails=True)
