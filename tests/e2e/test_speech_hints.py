"""What Deepgram is told beside a recording, and the owner of a doubtful transcript."""

from brain.vault.markdown.daily import entries
from tests.capture.sending import replies, send, wait_ok
from tests.fakes import deepgram
from tests.fakes.model import tool


def speak(brain, words):
    voice = send(brain, voice=brain.telegram.file(deepgram.recording(words)))
    wait_ok(brain, voice)
    return replies(brain, voice)[0], entries(brain.daily)[-1].text, brain.deepgram.requests[-1]


def test_deepgram_is_given_the_language_and_the_most_used_names(brain):
    for name in ("Gulnora Yusupova", *(f"Person Number{number}" for number in range(80))):
        brain.write(f"people/{name}.md", "---\ntype: contact\n---\n")
    read = tool("Read", file_path=str(brain.vault / "people/Gulnora Yusupova.md"))
    brain.model.on("Гульнора", read, "OK")
    brain.cli("index")
    brain.say("Кто такая Гульнора?")
    shown, _, request = speak(brain, "купить хлеб")
    assert (shown, request.query["language_hint"]) == ("купить хлеб", ["ru"])
    assert request.query["keyterm"][0] == "Gulnora Yusupova"
    assert 20 < len(request.query["keyterm"]) < 80


def test_a_server_that_refuses_hints_still_gives_a_transcript(brain):
    brain.deepgram.before = lambda r: "keyterm" in r.query and deepgram.error(400, "Bad Request")
    assert speak(brain, "no hints")[0] == "no hints"


def test_a_transcript_of_low_confidence_has_a_warning(brain):
    brain.deepgram.confidence = 0
    shown, entry, _ = speak(brain, "mumble")
    brain.deepgram.confidence = 0.98
    assert ("⚠️" in shown, "⚠️" in entry, entry.endswith("mumble")) == (True, True, True)


def test_each_transcript_of_an_uzbek_speaker_has_a_warning(brain):
    brain.say("Ertaga menga non kerak, iltimos")
    for _ in range(2):
        # Taken for Turkish, it must not change the language that is expected of the next.
        shown, entry, request = speak(brain, "bugün çok ekmek ve süt lütfen")
        assert all("WHISPER_MODEL" in text for text in (shown, entry, brain.model.asks[-1].prompt))
        assert "language_hint" not in request.query
