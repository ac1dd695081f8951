import time

from tests.fakes import deepgram, model
from tests.install import children, command_line


def test_a_healthy_installation_is_green_and_says_hello_once(brain):
    assert brain.say("/doctor")["text"].startswith("🟢 All is well.")
    seen = len(brain.telegram.sent)
    assert brain.cli("doctor", "--send").returncode == brain.cli("unit", "doctor").returncode == 0
    first, second = (message["text"] for message in brain.telegram.sent[seen:])
    assert (first[:6], second[:1]) == ("Hello!", "🟢")
    for line in ("Model: it answers", "Telegram: @brain_bot", "Speech: Deepgram", "Claude Code 2."):
        assert line in second
    assert len(brain.model.asked("health check")) == 3


def test_an_idle_installation_asks_the_model_nothing(brain):
    brain.say("one turn")
    asked = len(brain.model.asks)
    time.sleep(6)
    assert len(brain.model.asks) == asked
    units = {command_line(pid)[-1] for pid in children(brain.process.pid)}
    assert ("bot" in units, "discord" in units) == (True, False)  # It has no Discord token.


def test_each_red_line_names_its_fix(brain):
    brain.deepgram.outage = deepgram.error(402, "ASR_PAYMENT_REQUIRED")
    brain.model.outage = model.error(401, "authentication_error")
    brain.query("UPDATE entries SET filed = 0, state = 'failed', received_at = 0")
    brain.query("INSERT INTO jobs (job, state) VALUES ('{}', 'disabled')")
    brain.query("UPDATE facts SET value = '0.1' WHERE name = 'doctor:first'")
    (brain.runtime / "agent").chmod(0o755)

    result = brain.cli("doctor", env=brain.env | {"NIGHTLY_TIME": "21:00"})
    title, *red = (line for line in result.stdout.splitlines() if line.startswith("🔴"))
    assert (result.returncode, title) == (1, "🔴 6 things need your attention.")
    fixes = (
        "MODEL_KEY",
        "no credit left",
        "/retry",
        "/jobs",
        "/process",
        "chmod",
    )
    assert [fix in line for fix, line in zip(fixes, red, strict=True)] == [True] * 6

    brain.stop()
    assert brain.cli("unit", "doctor").returncode == 3
    assert "A unit is down" in brain.telegram.sent[-1]["text"]
