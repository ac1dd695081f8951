"""Speech to text, through Deepgram."""

import httpx
from deepgram import AsyncDeepgramClient
from deepgram.core.api_error import ApiError
from deepgram.environment import DeepgramClientEnvironment

from brain.errors import BrainError
from brain.settings import Settings

TIMEOUT_SECONDS = 300


class Transcriber:
    def __init__(self, settings: Settings) -> None:
        self._language = settings.speech_language
        url, key = settings.deepgram_url, settings.deepgram_api_key
        self._client = key and AsyncDeepgramClient(
            api_key=key.get_secret_value(),
            environment=DeepgramClientEnvironment(
                base=url, production=url, agent=url, agent_rest=url
            ),
            timeout=TIMEOUT_SECONDS,
        )

    async def transcribe(self, audio: bytes) -> str:
        """The words spoken; empty if there were none."""
        if not self._client:
            raise BrainError("DEEPGRAM_API_KEY is not set.")
        try:
            response = await self._client.listen.v1.media.transcribe_file(
                request=audio,
                model="nova-3",
                language=self._language,
                smart_format=True,
                # Otherwise Deepgram keeps the audio and the transcript for training.
                mip_opt_out=True,
                request_options={"max_retries": 0},
            )
        except ApiError as error:
            raise BrainError(f"Deepgram answered with status {error.status_code}.") from error
        except httpx.HTTPError as error:
            raise BrainError("Deepgram cannot be reached.") from error
        results = getattr(response, "results", None)
        if results is None:
            raise BrainError("Deepgram's answer held no result.")
        best = (channel.alternatives[0] for channel in results.channels if channel.alternatives)
        return "\n".join(alternative.transcript or "" for alternative in best).strip()
