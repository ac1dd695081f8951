"""Transcribes speech on this machine, with faster-whisper."""

import json
import os

from brain.readers import serve
from brain.readers.faults import FileFault, PermanentFailure, TransientFailure


def read(path: str, model: str, language: str, cache: str) -> str:
    """Return, as JSON, the start and the words of each passage."""
    # The hub's client reads this when it is imported, and a unit has no home to write in.
    os.environ.setdefault("HF_HOME", cache)
    from av import FFmpegError
    from faster_whisper import WhisperModel, decode_audio

    try:
        audio = decode_audio(path)
    except (FFmpegError, IndexError):  # IndexError means that there is no sound track.
        raise PermanentFailure(FileFault.UNREADABLE) from None
    options = {"device": "cpu", "compute_type": "int8"}
    try:
        try:
            whisper = WhisperModel(model, local_files_only=True, **options)
        except (OSError, RuntimeError):
            whisper = WhisperModel(model, **options)
    except Exception as error:
        raise TransientFailure(FileFault.SPEECH_MODEL) from error
    code = None if language == "multi" else language.partition("-")[0].lower()
    if code and code not in whisper.supported_languages:
        raise TransientFailure(FileFault.SPEECH_LANGUAGE)
    # Without the filter, the model makes up words for silence.
    segments, _ = whisper.transcribe(audio, language=code, vad_filter=True)
    return json.dumps([(each.start, each.text.strip()) for each in segments], ensure_ascii=False)


if __name__ == "__main__":
    serve(read, seconds=2 * 3600, megabytes=6 * 1024)
