"""What each provider needs to be sent, and a whole installation behind a proxy."""

import json
import os
import pty
import select
import signal
import subprocess
import termios
import time

import pytest
from PIL import Image

from tests.fakes import deepgram
from tests.fakes.model import tool
from tests.fakes.providers import FakeProvider, FakeSearch
from tests.fakes.proxy import FakeProxy
from tests.install import BRAIN, Install

API_KEY = "sk-ant-api03-made-up"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """Nothing but Ollama can be reached without the proxy."""
    folder = tmp_path_factory.mktemp("brain")
    with (
        FakeProxy() as proxy,
        FakeProvider(API_KEY) as claude,
        FakeProvider("made-up-deepseek-key") as deepseek,
        FakeProvider("ollama") as ollama,
        FakeSearch() as search,
        Install(folder, PROXY_URL=proxy.url, MODEL_KEY=API_KEY) as brain,
    ):
        brain.model, brain.deepseek, brain.ollama = claude, deepseek, ollama
        hidden = {"MODEL_URL": claude, "DEEPGRAM_URL": brain.deepgram, "DUCKDUCKGO_URL": search}
        hidden["TELEGRAM_API_URL"] = brain.telegram
        brain.env |= {name: proxy.hide(fake) for name, fake in hidden.items()}
        brain.env["OLLAMA_URL"] = ollama.url
        keys = f"DEEPSEEK_API_KEY={deepseek.key}\nDEEPSEEK_URL={proxy.hide(deepseek)}"
        (folder / ".env").write_text(keys)
        yield brain.start()


def test_one_proxy_serves_telegram_speech_the_model_and_search(brain):
    brain.model.on("search for tea", tool("web_search", queries=["tea"]), lambda a: a.results[0])
    voice = brain.telegram.voice(deepgram.recording("search for tea"))
    assert "DuckDuckGo on tea" in brain.telegram.wait_reply(voice)["text"]
    assert "✓ Telegram: a message was delivered" in brain.cli("doctor", "--live").stdout


def test_an_api_key_in_place_of_a_token_is_sent_as_a_key_with_an_hours_cache(brain):
    brain.say("hello")
    ask = brain.model.asks[-1]
    assert (ask.headers["Authorization"], brain.model.shown) == (None, {API_KEY})
    assert ask.body["system"][-1]["cache_control"]["ttl"] == "1h"


def test_deepseeks_default_model_exists_sees_images_and_thinks_briefly(brain):
    assert "/model deepseek for the default" in brain.say("/model deepseek:deepseek-chat")["text"]
    Image.new("RGB", (8, 8)).save(brain.vault / "plot.png")
    brain.deepseek.on("look", tool("Read", file_path=str(brain.vault / "plot.png")), "Seen.")
    brain.say("/model deepseek")
    assert brain.say("look")["text"] == "Seen."
    body = brain.deepseek.asks[-1].body
    assert "base64" in json.dumps(body["messages"])
    assert body["output_config"]["effort"] == "medium"


def test_ollama_is_refused_with_a_context_that_is_too_small(brain):
    brain.ollama.context = 4096
    assert "OLLAMA_CONTEXT_LENGTH=64000" in brain.say("/model ollama")["text"]


def test_ollama_gets_a_prompt_that_it_can_cache_and_that_fits(brain):
    brain.ollama.context, brain.ollama.counts_tokens = 32768, True
    brain.say("/clear")
    brain.say("/model ollama")
    brain.ollama.on("chapter", "word " * 3000)
    for number in range(8):
        brain.say(f"chapter {number}")
    asks = brain.ollama.asks
    assert not any(m["role"] == "system" for ask in asks for m in ask.body["messages"])
    assert "Saved in: daily/" in brain.ollama.asked("chapter 0")[0].context
    assert any(ask.mentions("TEXT ONLY") for ask in asks)  # It was compacted.
    assert max(ask.size // 4 + ask.body["max_tokens"] for ask in asks) < 32768


def test_filing_waits_once_ollamas_context_has_become_too_small(brain):
    seen, brain.ollama.context = len(brain.telegram.sent), 4096
    brain.say("/clear")
    brain.telegram.wait_sent("a context of only 4096 tokens", after=seen)


def test_the_end_of_a_login_is_told_in_the_chat(install):
    login = {"accessToken": "made-up", "refreshToken": "made-up", "subscriptionType": "pro"}
    login |= {"scopes": ["user:inference"], "expiresAt": int(time.time() + 3600) * 1000}
    login["refreshTokenExpiresAt"] = int(time.time() + 2 * 86400) * 1000
    install.cli("status")
    saved = install.runtime / "agent/.claude/.credentials.json"
    saved.parent.mkdir(parents=True)
    saved.write_text(json.dumps({"claudeAiOauth": login}))
    with FakeProxy() as dead_end:  # For any call that Claude Code makes about the login.
        install.env |= {"MODEL_KEY": "", "PROXY_URL": dead_end.url}
        install.start().telegram.wait_sent("brain login --token")


def test_the_year_long_token_comes_from_anthropics_own_flow(install):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, 200))
    with FakeProxy() as dead_end:
        login = subprocess.Popen(
            [BRAIN, "login", "--token"],
            env=install.env | {"PROXY_URL": dead_end.url},
            cwd=install.folder,
            start_new_session=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        )
        shown = b""
        while b"oauth/authorize" not in shown and select.select([ours], [], [], 60)[0]:
            shown += os.read(ours, 65536)
        os.killpg(login.pid, signal.SIGKILL)
        login.wait()
    os.close(ours)
    os.close(theirs)
    assert (b"year" in shown, b"oauth/authorize" in shown) == (True, True)
