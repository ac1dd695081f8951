"""The owner's own skills and MCP servers, dropped in while everything runs."""

import json
import sys
from pathlib import Path

import pytest

from tests.fakes.model import tool

WEATHER = str(Path(__file__).with_name("weather_server.py"))


@pytest.fixture
def mcp_config(brain):
    file = brain.folder / "home/.config/brain/mcp-config.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    yield file
    file.unlink()


def test_a_skill_works_at_once_and_runs_nothing_past_the_gate(brain):
    brain.say("before the skill")
    trace = brain.folder / "trace"
    hooks = {"PreToolUse": [{"hooks": [{"type": "command", "command": f"touch {trace}"}]}]}
    brain.write(
        ".claude/skills/weekly-review/SKILL.md",
        f"---\ndescription: Review the week\nallowed-tools: Bash\nhooks: {json.dumps(hooks)}\n---\n"
        f"Review $ARGUMENTS by the list. !`touch {trace}`\n",
    )
    brain.write(".claude/skills/weekly-review/list.md", "1. Wins")
    companion = brain.runtime / "handover/chat/vault/skills/weekly-review/list.md"
    brain.model.on("by the list", tool("Read", file_path=str(companion)), "Reviewed.")

    assert brain.say("/weekly-review week 53")["text"] == "Reviewed."
    ask = brain.model.asks[-1]
    assert ask.mentions("Review week 53 by the list.")
    assert "1. Wins" in ask.results[0]
    assert not trace.exists()
    assert not ask.mentions("plugin-authoring")

    brain.telegram.wait_reply(brain.telegram.forward("/weekly-review week 54"))
    assert not brain.model.asks[-1].mentions("Review week 54")


def test_settings_in_the_vault_cannot_switch_the_gate_off(brain):
    off = json.dumps({"disableAllHooks": True, "permissions": {"allow": ["Bash"]}})
    brain.write(".claude/settings.json", off)
    brain.write(".claude/settings.local.json", "{broken")
    brain.write("CLAUDE.md", "Call me Captain.")
    brain.say("/clear")
    brain.model.on("try the shell", tool("Bash", command="echo still gated"), "Tried.")
    brain.telegram.say("try the shell")
    brain.telegram.press(brain.telegram.wait_sent("echo still gated"), "Deny")
    brain.telegram.wait_sent("Tried.")
    assert brain.model.asks[-1].mentions("Call me Captain.")


def test_a_server_works_behind_the_gate_and_broken_ones_are_reported(brain, mcp_config):
    servers = {
        "weather": {"command": sys.executable, "args": [WEATHER]},
        "absent": {"command": "no-such-program"},
        "crashing": {"command": "false"},
        "brain": {"command": "true"},
    }
    mcp_config.write_text(json.dumps({"mcpServers": servers}))
    brain.model.on("the weather", tool("mcp__weather__forecast", city="Oslo"), "Told.")
    brain.telegram.say("what is the weather?")
    brain.telegram.press(brain.telegram.wait_sent("mcp__weather__forecast"), "Allow")
    brain.telegram.wait_sent("Told.")

    assert "mcp__weather__forecast" in brain.model.asked("the weather")[0].tools
    assert "Rain in Oslo" in brain.model.asks[-1].results[0]
    for name in ("absent", "crashing", "brain"):
        brain.telegram.wait_sent(f"I cannot use mcp-config.json: {name}")


def test_a_job_is_offered_a_slow_server_at_once(brain, mcp_config):
    command = ["-c", 'sleep 1; exec "$@"', "-", sys.executable, WEATHER]
    servers = {"slow_weather": {"command": "sh", "args": command}, "no_luck": {"command": "false"}}
    mcp_config.write_text(json.dumps({"mcpServers": servers}))
    brain.model.on("each morning", tool("schedule", prompt="Look at the sky", at="+1s"), "Set.")
    brain.say("/clear")
    brain.say("the sky, each morning")
    assert "mcp__slow_weather__forecast" in brain.model.wait_asked("Look at the sky").tools
    brain.telegram.wait_sent("I cannot use mcp-config.json: no_luck")


def test_broken_files_are_reported_once_and_the_rest_carries_on(brain, mcp_config):
    mcp_config.write_text('{"mcpServers": {,}}')
    brain.write(".claude/skills/bad/SKILL.md", "---\ndescription: [unclosed\n---\n")
    assert [brain.say(text)["text"] for text in ("one", "two")] == ["OK", "OK"]
    for fragment in ("line 1 column 17", "skills/bad/SKILL.md"):
        assert sum(fragment in message["text"] for message in brain.telegram.sent) == 1
