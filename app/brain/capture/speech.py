"""Speech to text, through Deepgram or on this machine."""

import asyncio
from importlib.util import find_spec
from pathlib import Path

import httpx
from deepgram import AsyncDeepgramClient
from deepgram.core.api_error import ApiError
from deepgram.environment import DeepgramClientEnvironment

from brain.capture import apart
from brain.capture.faults import Fault, Hopeless
from brain.errors import BrainError
from brain.settings import Settings

TIMEOUT_SECONDS = 300
BEYOND_DEEPGRAM = {"uz"}


def runs_locally(settings: Settings) -> bool:
    if settings.speech_engine != "auto":
        return settings.speech_engine == "local"
    return not settings.deepgram_api_key or settings.speech_language in BEYOND_DEEPGRAM


class Transcriber:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._language = settings, settings.speech_language
        self._one_model = asyncio.Lock()
        self._deepgram = None
        if (key := settings.deepgram_api_key) and not runs_locally(settings):
            url = settings.deepgram_url
            self._deepgram = AsyncDeepgramClient(
                api_key=key.get_secret_value(),
                environment=DeepgramClientEnvironment(
                    base=url, production=url, agent=url, agent_rest=url
                ),
                timeout=TIMEOUT_SECONDS,
            ).listen.v1.media

    async def transcribe(self, recording: Path) -> str:
        """The words spoken; empty if there were none."""
        if runs_locally(self._settings):
            return await self._with_whisper(recording)
        return await self._with_deepgram(await asyncio.to_thread(recording.read_bytes))

    async def _with_whisper(self, recording: Path) -> str:
        if not find_spec("faster_whisper"):
            raise BrainError(
                "Install the `speech` extra or, for a language that Deepgram knows, set "
                "DEEPGRAM_API_KEY."
            )
        async with self._one_model:
            return await apart.read(
                "whisper",
                path=str(recording),
                model=self._settings.whisper_model,
                language=self._language,
                cache=str(self._settings.runtime_dir / "models"),
            )

    async def _with_deepgram(self, audio: bytes) -> str:
        if not self._deepgram:
            raise BrainError("DEEPGRAM_API_KEY is not set.")
        try:
            response = await self._deepgram.transcribe_file(
                request=audio,
                model="nova-3",
                language=self._language,
                smart_format=True,
                # Otherwise Deepgram keeps the audio and the transcript for training.
                mip_opt_out=True,
                request_options={"max_retries": 0},
            )
        except ApiError as error:
            # Any other 400 is about our settings, and the recording should wait for better ones.
            if error.status_code == 400 and "corrupt or unsupported" in str(error.body):
                raise Hopeless(Fault.UNREADABLE) from error
            raise BrainError(f"Deepgram answered with status {error.status_code}.") from error
        except httpx.HTTPError as error:
            raise BrainError("Deepgram cannot be reached.") from error
        results = getattr(response, "results", None)
        if results is None:
            raise BrainError("Deepgram's answer held no result.")
        best = (channel.alternatives[0] for channel in results.channels if channel.alternatives)
        return "\n".join(alternative.transcript or "" for alternative in best).strip()
