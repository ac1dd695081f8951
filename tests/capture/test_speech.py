"""Local speech to text, with the real engine and a real model."""

import asyncio
import subprocess
import wave

import av
import pytest

from brain.capture.speech import Transcriber, runs_locally
from brain.readers.faults import PermanentFailure, TransientFailure
from brain.settings import Settings
from tests.capture import whisper_model


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return whisper_model.convert(tmp_path_factory.mktemp("whisper"))


def settings(folder, **values):
    return Settings.of({"VAULT_PATH": "vault", "RUNTIME_DIR": "state", **values}, folder / ".env")


def voice_note(folder, words):
    """Opus in Ogg, as Telegram records it."""
    wav, ogg = folder / "spoken.wav", folder / "spoken.ogg"
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", wav, words], check=True)
    with av.open(wav) as source, av.open(ogg, "w") as target:
        stream = target.add_stream("libopus", rate=48000, layout="mono")
        for frame in (*source.decode(audio=0), None):
            target.mux(stream.encode(frame))
    return ogg.read_bytes()


def test_a_voice_note_is_transcribed_with_no_key(install, model):
    install.env |= {"DEEPGRAM_API_KEY": "", "WHISPER_MODEL": str(model)}
    audio = voice_note(install.folder, "Remember to call the doctor tomorrow morning.")
    install.start().telegram.wait_reply(install.telegram.voice(audio), 240)
    assert "tomorrow morning" in install.daily.lower()
    assert "tomorrow morning" in install.model.asks[-1].prompt.lower()
    assert not install.deepgram.requests


@pytest.fixture
def silence(tmp_path):
    with wave.open(str(tmp_path / "silence.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(bytes(64000))
    return tmp_path / "silence.wav"


def transcribe(recording, model, **values):
    chosen = settings(recording.parent, WHISPER_MODEL=str(model), **values)
    return asyncio.run(Transcriber(chosen).transcribe(recording)).text


def test_silence_gives_no_words(silence, model):
    assert transcribe(silence, model, SPEECH_LANGUAGE="uz") == ""


def test_a_wrong_setting_is_named_and_a_broken_recording_given_up(silence, model):
    with pytest.raises(TransientFailure, match="speech_language"):
        transcribe(silence, model, SPEECH_LANGUAGE="xx")
    silence.write_bytes(b"not sound")
    with pytest.raises(PermanentFailure):
        transcribe(silence, model)


@pytest.mark.parametrize(
    ("values", "local"),
    [
        ({}, True),
        ({"DEEPGRAM_API_KEY": "k"}, False),
        ({"DEEPGRAM_API_KEY": "k", "SPEECH_LANGUAGE": "uz"}, True),
        ({"DEEPGRAM_API_KEY": "k", "SPEECH_ENGINE": "local"}, True),
        ({"SPEECH_ENGINE": "deepgram"}, False),
    ],
)
def test_choice_of_engine(tmp_path, values, local):
    assert runs_locally(settings(tmp_path, **values)) is local


@pytest.mark.parametrize(
    ("name", "language", "known"),
    [
        ("small", "uz", False),
        ("Systran/faster-whisper-large-v3", "uz", False),
        ("someone/whisper-small-uz", "uz", True),
        ("small.en", "ru", False),
        ("small", "ru", True),
    ],
)
def test_which_local_models_know_a_language(tmp_path, name, language, known):
    assert Transcriber(settings(tmp_path, WHISPER_MODEL=name))._knows(language) is known
