"""OpenAI and Gemini, through the real LiteLLM."""

import json
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.fakes.providers import FakeGemini, FakeOpenAI
from tests.fakes.proxy import FakeProxy
from tests.install import Install


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    subprocess.run([Path(__file__).parents[2] / "scripts/gateway.sh"], check=True)
    folder = tmp_path_factory.mktemp("brain")
    with (
        FakeProxy() as proxy,
        FakeOpenAI("made-up-openai-key") as openai,
        FakeGemini("made-up-gemini-key") as gemini,
        Install(folder, TELEGRAM_BOT_TOKEN="", MODEL_PROVIDER="openai") as brain,
    ):
        brain.openai, brain.gemini = openai, gemini
        brain.env |= {"MODEL_KEY": openai.key, "MODEL_URL": f"{openai.url}/v1"}
        (folder / ".env").write_text(
            f"GEMINI_API_KEY={gemini.key}\nGEMINI_URL={proxy.hide(gemini)}\nPROXY_URL={proxy.url}"
        )
        yield brain.start()


def test_a_tool_call_goes_through_and_back(brain):
    brain.openai.call = "mcp__brain__write_note", {"path": "thoughts/Oak.md", "content": "Tall."}
    answer = brain.cli("ask", "an oak is tall; file it", timeout=240)
    assert answer.stdout.startswith("OpenAI saw: Created thoughts/Oak.md."), answer.stderr
    assert brain.note("thoughts/Oak.md") == "Tall.\n"
    request = brain.openai.requests[0]
    assert request["model"] == "gpt-6.1-sol"
    assert request["reasoning"]["effort"] == "medium"
    assert {tool["strict"] for tool in request["tools"]} == {False}
    assert "Saved in: daily/" in json.dumps(request["input"])


def test_a_reply_ends_the_turn_and_the_next_prompt_follows_its_result(brain):
    brain.openai.call, before = (
        ("mcp__brain__reply", {"text": "At once."}),
        len(brain.openai.requests),
    )
    assert brain.cli("ask", "an ash is tall; file it", timeout=240).stdout == "At once.\n"
    assert len(brain.openai.requests) == before + 1
    brain.cli("ask", "and an elm?").check_returncode()
    sent = json.dumps(brain.openai.requests[-1]["input"])
    assert sent.rindex("function_call_output") < sent.index("and an elm?")


def test_a_retired_model_is_refused_with_how_to_choose_another(brain):
    assert "`/model openai` for the default" in brain.cli("ask", "/model gpt-5", timeout=240).stderr


def test_a_switch_to_gemini_through_a_proxy_keeps_the_conversation(brain):
    brain.cli("ask", "the word is rowan", timeout=240)
    assert brain.cli("ask", "/model gemini").returncode == 0
    assert brain.cli("ask", "which word?").stdout == "Gemini here.\n"
    assert "rowan" in json.dumps(brain.gemini.requests[-1]["contents"])
    brain.cli("ask", "/model openai")


def test_the_gateway_serves_nobody_without_its_key(brain):
    brain.cli("ask", "hello", timeout=240)
    claude = Path(f"/proc/{brain.pid('claude')}/environ").read_text().split("\0")
    env = dict(variable.split("=", 1) for variable in filter(None, claude))
    assert not any(word.startswith(("made-up", "sk-")) for word in env.values())
    body = {
        "model": "openai/gpt-6.1-sol",
        "max_tokens": 9,
        "messages": [{"role": "user", "content": "?"}],
    }
    served = len(brain.openai.requests)
    response = httpx.post(f"{env['ANTHROPIC_BASE_URL']}/v1/messages", json=body, timeout=240)
    assert (response.is_error, len(brain.openai.requests)) == (True, served)
