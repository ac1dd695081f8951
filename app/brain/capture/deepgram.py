"""Turns speech into text through Deepgram."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import httpx
from deepgram import AsyncDeepgramClient
from deepgram.core.api_error import ApiError
from deepgram.environment import DeepgramClientEnvironment

from brain import http_client
from brain.capture.meetings import Passage
from brain.readers.faults import FileFailure, FileFault, PermanentFailure, TransientFailure

# Deepgram itself gives up after ten minutes.
TIMEOUT_SECONDS = 620
# Its limit is 500 tokens in all, and a token is at least a byte.
KEYTERM_BYTES = 500
_FAULTS: dict[int | None, FileFault] = {
    400: FileFault.SPEECH_LANGUAGE,  # The only option that the owner sets.
    401: FileFault.DEEPGRAM_KEY,
    402: FileFault.DEEPGRAM_CREDIT,
    403: FileFault.DEEPGRAM_KEY,
}


class Heard(NamedTuple):
    text: str
    confidence: float
    passages: list[Passage]


class Deepgram:
    def __init__(self, key: str, url: str, language: str) -> None:
        place = DeepgramClientEnvironment(base=url, production=url, agent=url, agent_rest=url)
        http = http_client.async_client(TIMEOUT_SECONDS)
        client = AsyncDeepgramClient(
            api_key=key, environment=place, timeout=TIMEOUT_SECONDS, httpx_client=http
        )
        self._media, self._language = client.listen.v1.media, language

    async def transcribe(
        self, recording: Path, hint: str | None, names: Sequence[str], speakers: bool
    ) -> Heard:
        """Transcribe it. `hint` is the likeliest language."""
        try:
            return await self._transcribe(recording, hint, _within_limit(names), speakers)
        except TransientFailure as error:
            if error.fault is not FileFault.SPEECH_LANGUAGE or not (hint or names or speakers):
                raise
        # Not every language or self-hosted server takes these, and they are not worth a transcript.
        return await self._transcribe(recording, None, [], False)

    async def _transcribe(
        self, recording: Path, hint: str | None, names: list[str], speakers: bool
    ) -> Heard:
        length = {"Content-Length": str((await asyncio.to_thread(recording.stat)).st_size)}
        try:
            response = await self._media.transcribe_file(
                request=_chunks(recording),
                model="nova-3",
                language=self._language,
                language_hint=hint,
                keyterm=names or None,
                smart_format=True,
                diarize_model="latest" if speakers else None,
                # Otherwise Deepgram keeps the audio and the transcript for training.
                mip_opt_out=True,
                # The SDK's own retry would send the spent chunks, which are none.
                request_options={"max_retries": 0, "additional_headers": length},
            )
        except ApiError as error:
            raise _failure(error) from error
        except httpx.HTTPError as error:
            raise TransientFailure(FileFault.DEEPGRAM_DOWN) from error
        # The SDK validates nothing, so any part may be missing.
        if (results := getattr(response, "results", None)) is None:
            raise TransientFailure(FileFault.DEEPGRAM_DOWN)
        best = [each.alternatives[0] for each in results.channels or () if each.alternatives]
        confidence = min((e.confidence for e in best if e.confidence is not None), default=1)
        passages = [
            Passage(
                word.start or 0,
                getattr(word, "punctuated_word", "") or word.word or "",
                word.speaker,
            )
            for each in best
            for word in each.words or ()
        ]
        return Heard("\n".join(e.transcript or "" for e in best).strip(), confidence, passages)


def _within_limit(names: Sequence[str]) -> list[str]:
    totals = accumulate(len(name.encode()) + 1 for name in names)
    return [name for name, total in zip(names, totals, strict=True) if total <= KEYTERM_BYTES]


async def _chunks(recording: Path) -> AsyncIterator[bytes]:
    """Stream a recording. Sent whole, it would stay in memory with the open connection."""
    with await asyncio.to_thread(lambda: recording.open("rb")) as file:
        while chunk := await asyncio.to_thread(file.read, 2**18):
            yield chunk


def _failure(error: ApiError) -> FileFailure:
    if error.status_code == 400 and "corrupt or unsupported" in str(error.body):
        return PermanentFailure(FileFault.UNREADABLE)
    return TransientFailure(_FAULTS.get(error.status_code, FileFault.DEEPGRAM_DOWN))
