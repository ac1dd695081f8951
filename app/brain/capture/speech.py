"""Turns speech into text, through Deepgram or on this machine."""

import asyncio
import json
import os
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from brain.capture.meetings import Passage
from brain.readers import process
from brain.readers.faults import FileFault, TransientFailure
from brain.settings import Settings

# Deepgram has no model for these, and a stock Whisper gets most of their words wrong.
NEED_TUNED_MODEL = {"uz"}
# Below this confidence, the speech may be in a language that Deepgram lacks.
MIN_CONFIDENCE = 0.6


class Transcript(NamedTuple):
    text: str  # Empty if no words were spoken.
    doubt: FileFault | None = None  # Why these may not be the words that were spoken.
    passages: Sequence[Passage] = ()  # The same words, with their times.


def runs_locally(settings: Settings) -> bool:
    if settings.speech_engine != "auto":
        return settings.speech_engine == "local"
    return not settings.deepgram_api_key or settings.speech_language in NEED_TUNED_MODEL


class Transcriber:
    def __init__(
        self,
        settings: Settings,
        owners_language: Callable[[], str | None] = lambda: None,
        names: Callable[[], Sequence[str]] = tuple,
    ) -> None:
        """`names` gives those that are likely to be spoken, the likeliest first."""
        self._settings, self._owners_language, self._names = settings, owners_language, names
        self._one_model = asyncio.Lock()
        self._deepgram = None
        if (key := settings.deepgram_api_key) and not runs_locally(settings):
            from brain.capture.deepgram import Deepgram  # Only its users pay for the SDK.

            self._deepgram = Deepgram(
                key.get_secret_value(), settings.deepgram_url, settings.speech_language
            )

    async def transcribe(self, recording: Path, speakers: bool = False) -> Transcript:
        """Transcribe it. With `speakers`, an engine that can do so tells the voices apart."""
        chosen = self._settings.speech_language.partition("-")[0].lower()
        language = self._owners_language() if chosen == "multi" else chosen
        doubt = None if self._knows(language) else FileFault.LANGUAGE_LACKING
        if self._deepgram:
            hint = language if chosen == "multi" and not doubt else None
            names = await asyncio.to_thread(self._names)
            heard = await self._deepgram.transcribe(recording, hint, names, speakers)
            text, confidence, passages = heard
            if not doubt and confidence < MIN_CONFIDENCE:
                doubt = FileFault.UNSURE
        else:
            passages = [Passage(*each) for each in json.loads(await self._locally(recording))]
            text = " ".join(passage.text for passage in passages)
        return Transcript(text, doubt if text else None, passages)

    def _knows(self, language: str | None) -> bool:
        model = self._settings.whisper_model
        if self._deepgram:
            return language not in NEED_TUNED_MODEL
        if model.endswith(".en") or model.startswith("distil-"):
            return language in ("en", None)
        is_tuned = os.path.isdir(model) or ("/" in model and not model.startswith("Systran/"))
        return is_tuned or language not in NEED_TUNED_MODEL

    async def _locally(self, recording: Path) -> str:
        if not runs_locally(self._settings):
            raise TransientFailure(FileFault.DEEPGRAM_KEY)
        if not find_spec("faster_whisper"):
            raise TransientFailure(FileFault.NO_SPEECH_ENGINE)
        async with self._one_model:
            return await process.read(
                "whisper",
                path=str(recording),
                model=self._settings.whisper_model,
                language=self._settings.speech_language,
                cache=str(self._settings.runtime_dir / "models"),
            )
