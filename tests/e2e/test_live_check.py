import re

from tests.fakes import model
from tests.fakes.telegram import NOT_STARTED, OWNER


def write_as_asked(ask):
    path, word = re.search(r"the note (.+) with the text (\w+)", ask.prompt).groups()
    return model.tool("write_note", path=path, content=word)


def notes(brain):
    return {f: f.read_text() for f in brain.vault.rglob("*.md") if ".trash" not in f.parts}


def test_a_test_message_is_filed_and_leaves_the_vault_as_it_was(brain):
    brain.say("a private thought")
    before = notes(brain)
    brain.model.on("This is a test", write_as_asked, "A private reply.")
    result = brain.cli("doctor", "--live")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "✓ Filing: the model wrote a scratch note" in result.stdout
    assert "✓ Undo: the changes were taken back" in result.stdout
    assert notes(brain) == before
    assert not re.search(f"private|brain_bot|{OWNER}|made-up|/tmp|127", result.stdout)


def test_a_model_that_only_talks_fails_the_check(brain):
    brain.model.on("This is a test", "I have done it.")
    result = brain.cli("doctor", "--live")
    assert (result.returncode, "did not write the note" in result.stdout) == (1, True)


def test_each_failure_is_named_without_the_services_words(brain):
    brain.telegram.closed[OWNER] = NOT_STARTED
    brain.model.outage = model.error(402, message="Insufficient Balance for dana@example.org")
    report = brain.cli("doctor", "--live").stdout
    assert "✗ Telegram: a message was not delivered. Open the bot and press Start" in report
    assert ("✗ Filing: filing is paused (billing)" in report, "dana" in report) == (True, False)
    assert not brain.query("SELECT 1 FROM entries WHERE state != 'filed'")
    assert "This is a test" not in brain.daily
