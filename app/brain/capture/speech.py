"""Speech to text, through Deepgram or on this machine."""

import asyncio
from importlib.util import find_spec
from pathlib import Path

from brain.capture.faults import FileFault, TransientFailure
from brain.capture.readers import process
from brain.settings import Settings

BEYOND_DEEPGRAM = {"uz"}


def runs_locally(settings: Settings) -> bool:
    if settings.speech_engine != "auto":
        return settings.speech_engine == "local"
    return not settings.deepgram_api_key or settings.speech_language in BEYOND_DEEPGRAM


class Transcriber:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._one_model = asyncio.Lock()
        self._deepgram = None
        if (key := settings.deepgram_api_key) and not runs_locally(settings):
            from brain.capture.deepgram import Deepgram  # Only its users pay for the SDK.

            self._deepgram = Deepgram(
                key.get_secret_value(), settings.deepgram_url, settings.speech_language
            )

    async def transcribe(self, recording: Path) -> str:
        """The words spoken; empty if there were none."""
        if self._deepgram:
            return await self._deepgram.transcribe(recording)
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
