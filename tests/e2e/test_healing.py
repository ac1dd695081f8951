"""Claude Code dies, hangs, logs out or meets its limit, and the work is still done once."""

import ctypes
import os
import shutil
import signal
import threading
import time

import pytest

import brain as package
from tests.fakes import model
from tests.fakes.model import tool
from tests.fakes.server import Fake, Response, wait_for
from tests.fakes.telegram import OWNER
from tests.install import Install

PTRACE_ATTACH = 16


class Monitor(Fake):
    beats = 0

    def answer(self, request):
        self.beats += 1
        return Response(b"OK")


@pytest.fixture(scope="module")
def monitor():
    with Monitor() as monitor:
        yield monitor


@pytest.fixture(scope="module")
def running(tmp_path_factory, monitor):
    settings = {"HUNG_TIMEOUT": "20", "HEARTBEAT_URL": f"{monitor.url}/beat"}
    with Install(tmp_path_factory.mktemp("brain"), **settings) as brain:
        yield brain.start()


def cut_off_midway(brain, name, strike):
    """A turn adds a line to a note, and `strike` hits before its reply."""
    brain.write(f"thoughts/After {name}.md", "log\n")
    struck = threading.Event()

    def script(ask):
        if "Already done earlier" in ask.context:
            return "Finished."
        if ask.round == 0:
            return tool("append_note", path=f"thoughts/After {name}.md", text="once")
        struck.wait(90)
        return model.error(500)

    brain.model.on(f"survive {name}", script)
    message = brain.telegram.say(f"survive {name}")
    brain.model.wait_asked(f"survive {name}", round=1)
    try:
        strike()
        assert brain.telegram.wait_reply(message, 90)["text"] == "Finished."
    finally:
        struck.set()
    assert brain.note(f"thoughts/After {name}.md") == "log\n\nonce\n"
    brain.telegram.wait_sent(f"Changed thoughts/After {name}.md")


@pytest.mark.parametrize("victim", ["claude", "tmux"])
def test_a_death_mid_turn_is_answered_with_no_change_made_twice(brain, victim):
    brain.model.on("the colour", "Ochre.")
    brain.say("pick the colour")
    cut_off_midway(brain, victim, lambda: brain.kill(victim))
    assert brain.model.asks[-1].mentions("Ochre.")


def test_a_wedged_claude_code_is_replaced(brain):
    def wedge():
        # tmux wakes a pane that got SIGSTOP. A tracer that never resumes it is not undone.
        pid = brain.pid("claude")
        assert ctypes.CDLL(None).ptrace(PTRACE_ATTACH, pid, None, None) == 0
        threading.Thread(target=reap, args=[pid], daemon=True).start()

    def reap(pid):
        while os.WIFSTOPPED(os.waitpid(pid, 0)[1]):
            pass

    cut_off_midway(brain, "wedged", wedge)


def test_a_retry_that_may_have_missed_its_context_is_not_left_to_run(brain):
    killed = []

    def script(ask):
        if len(brain.model.asked("restart in a retry")) == 1:
            return model.error(500)
        if not killed:
            killed.append(brain.kill("session"))
            return "From the retry that was given up."
        return "Finished."

    brain.model.on("restart in a retry", script)
    assert brain.say("restart in a retry")["text"] == "Finished."


def test_a_frozen_tmux_server_is_replaced(brain):
    os.kill(brain.pid("tmux"), signal.SIGSTOP)
    assert brain.say("through a frozen tmux")["text"] == "OK"


def test_a_long_quiet_task_survives(brain):
    brain.model.on("think hard", lambda ask: time.sleep(30) or "Thought.")
    claude = brain.pid("claude")
    assert brain.say("think hard")["text"] == "Thought."
    assert (brain.pid("claude"), len(brain.model.asked("think hard"))) == (claude, 1)


def test_a_reply_outlives_a_restart_of_the_session_unit(brain):
    brain.model.on("mid restart", lambda ask: brain.kill("session") or "Still here.")
    claude = brain.pid("claude")
    assert brain.say("mid restart")["text"] == "Still here."
    assert (brain.pid("claude"), len(brain.model.asked("mid restart"))) == (claude, 1)


def test_after_a_restart_the_model_is_told_of_a_change_whose_answer_it_may_have_missed(brain):
    def die_before_the_journal_is_sure(ask):
        staged = str(brain.vault / ".renamed")
        brain.query("UPDATE journal SET pending = ? WHERE path = 'In doubt.md'", staged)
        brain.kill("session")
        return tool("search", query="anything")

    card = tool("write_note", path="In doubt.md", content="Once.")
    brain.model.on("in doubt", card, die_before_the_journal_is_sure, "Finished.")
    assert brain.say("leave it in doubt")["text"].startswith("Finished.")
    assert "do not repeat them: create In doubt.md" in brain.model.asked("in doubt")[2].context


def test_at_a_usage_limit_the_owner_is_told_once_and_work_resumes_once(brain):
    seen = len(brain.telegram.sent)
    brain.model.outage = lambda ask: model.usage_limit(resets_in=8)
    first = brain.telegram.say("limited one")
    brain.telegram.wait_sent("It resets at", after=seen)
    brain.model.outage, asked = None, len(brain.model.asks)
    second = brain.telegram.say("limited two")

    assert brain.telegram.wait_reply(second)["text"] == "OK"
    (resumed,) = brain.model.asks[asked:]
    assert first["text"] in resumed.prompt
    assert len(brain.telegram.sent) == seen + 2


def test_a_logout_gives_one_alert_and_retry_files_the_backlog(brain):
    seen = len(brain.telegram.sent)
    brain.model.outage = model.error(401, "authentication_error")
    brain.telegram.say("logged out 1")
    brain.telegram.wait_sent("Check MODEL_KEY", after=seen)
    last = [brain.telegram.say(f"logged out {number}") for number in (2, 3)][-1]
    wait_for(lambda: "logged out 3" in brain.daily)
    brain.model.outage = None
    # A prompt that reaches a session after its turn was given up must not start one of its own.
    brain.tmux("send-keys", "-t", "chat:", "-l", "a late prompt")
    wait_for(lambda: "a late prompt" in brain.tmux("capture-pane", "-p", "-t", "chat:"))
    brain.tmux("send-keys", "-t", "chat:", "C-x", "C-n")
    wait_for(lambda: "being replaced" in brain.tmux("capture-pane", "-p", "-t", "chat:"))
    assert not brain.model.asked("a late prompt")
    assert brain.say("/retry")["text"] == "Trying 3 messages again."

    brain.telegram.wait_reply(last)
    assert brain.model.asks[-1].prompt.count("logged out") == 3
    texts = [message["text"] for message in brain.telegram.sent[seen:]]
    assert sum(text.startswith("Your message is saved") for text in texts) == 1
    assert sum(text.startswith("✅ This is over") for text in texts) == 1


def test_the_heartbeat_reaches_the_monitor(brain, monitor):
    assert wait_for(lambda: monitor.beats)


def test_the_heartbeat_needs_no_bot(install):
    with Monitor() as monitor:
        install.env |= {"TELEGRAM_BOT_TOKEN": "", "HEARTBEAT_URL": f"{monitor.url}/beat"}
        install.start()
        assert wait_for(lambda: monitor.beats)


def test_an_unknown_dialog_gets_one_alert_with_the_screen_and_no_blind_key(install):
    release = shutil.copytree(package.__path__[0], install.folder / "release/brain")
    launch = release / "agent/claude/launch.py"
    launch.write_text(launch.read_text().replace('"statusLine":', '"env": 5, "statusLine":'))
    install.env["PYTHONPATH"] = str(release.parent)
    install.start().telegram.say("1")

    alert = install.telegram.wait_sent("Claude Code did not start", seconds=90)
    assert "Settings Error" in alert["text"]
    assert "answer with brain attach" in alert["text"]
    assert "Settings Error" in install.tmux("capture-pane", "-p", "-t", "chat:")
    assert (install.telegram.sent, install.model.asks) == ([alert], [])
    wait_for(lambda: "[text]\n1\n" in install.daily)


def test_a_release_that_cannot_start_names_a_remedy_and_keeps_the_conversation(install):
    install.start().say("The password is swordfish")
    install.wait_transcript("swordfish")
    install.stop()
    release = shutil.copytree(package.__path__[0], install.folder / "release/brain")
    launch = release / "agent/claude/launch.py"
    launch.write_text(launch.read_text().replace('"--settings"', '"--settingss"'))
    install.env["PYTHONPATH"] = str(release.parent)
    waiting = install.start().telegram.say("Sent meanwhile")

    alert = install.telegram.wait_sent("Claude Code did not start", seconds=90)["text"]
    assert "unknown option" in alert
    assert "go back to the version before" in alert
    assert "go back to the version before" in install.cli("doctor").stdout

    conversation = "SELECT value FROM facts WHERE name = 'chat:conversation'"
    [kept] = install.query(conversation)
    install.stop()
    del install.env["PYTHONPATH"]
    install.start().telegram.wait_reply(waiting)
    assert install.query(conversation) == [kept]
    assert "resuming Claude Code" in install.log.rpartition("did not start")[2]
    assert not any("new one" in sent["text"] for sent in install.telegram.sent)


def test_a_failed_unit_alerts_once_with_the_bot_dead(install):
    env = install.env | {"MONITOR_UNIT": "brain-bot.service", "MONITOR_SERVICE_RESULT": "watchdog"}
    assert [install.cli("unit", "alert", env=env).returncode for _ in range(2)] == [0, 0]
    (alert,) = install.telegram.sent
    assert alert["chat_id"] == OWNER
    assert "has stopped (watchdog)" in alert["text"]

    for file in install.runtime.glob("state.db*"):
        file.write_bytes(b"broken" * 1000)
    assert install.cli("unit", "alert", env=env).returncode == 0
    assert len(install.telegram.sent) == 2
