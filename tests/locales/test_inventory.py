"""On a server, advice names the inventory's variables and the commands that work there."""

import re

import polib
import pytest

import brain
from brain.locales import LANGUAGES, Translator
from brain.settings import Settings

SECRETS = "To change it, run `make secrets` and then `make deploy`."
HOSTS = "To change it, edit `inventory/hosts.yml` and run `make deploy`."


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Check `MODEL_KEY`.", f"Check `brain_model_key`. {SECRETS}"),
        ("OPENAI_API_KEY is not set.", f"`brain_keys.OPENAI_API_KEY` is not set. {SECRETS}"),
        ("Check WHISPER_MODEL.", f"Check `brain_settings.WHISPER_MODEL`. {HOSTS}"),
        ("TZ is not valid.", f"`brain_timezone` is not valid. {HOSTS}"),
        ("held by CRON_ENABLED", "held by `brain_settings.CRON_ENABLED`"),
        ("Run `brain run`.", "Run `brain restart`."),
        *((text, text) for text in ("Check RUNTIME_DIR.", "See `a/MODEL_KEY`, TZ.md and MY_TZ.")),
    ],
)
def test_advice_is_reworded_once_and_only_on_a_server(home, text, advice):
    server = Translator(home.store, "en", is_server=True)
    assert server.advice(text) == server.advice(advice) == advice
    assert home.i18n.advice(text) == text


def test_the_owner_s_words_stay_as_they_are(home):
    server = Translator(home.store, "en", is_server=True)
    assert server.gettext("Resumed: {opening}", opening="MODEL_KEY.") == "Resumed: MODEL_KEY."


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_no_text_names_a_bare_setting_on_a_server(home, language):
    server = Translator(home.store, language, is_server=True)
    bare = re.compile(rf"(?<![\w.])({'|'.join(Settings.names())})\b")
    texts = [entry.msgstr for entry in polib.pofile(f"{brain.__path__[0]}/locales/{language}.po")]
    named = list(filter(bare.search, texts))
    assert len(named) > 5
    assert [text for text in map(server.advice, named) if bare.search(text)] == []
