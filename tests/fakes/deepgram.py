"""Deepgram's `/v1/listen`. It "hears" the words that `recording` put into the audio."""

import re

from .server import Fake, Response

KEY = "made-up-deepgram-key"
LANGUAGES = {"multi", "en", "ru", "tr", "de"}
_MAGIC = b"OggS\x00\x02\xff"


def recording(words, size=0):
    return (_MAGIC + words.encode()).ljust(size, b"\0")


def meeting(*turns):
    """A recording of several voices. Each turn is a speaker, from 0, and what they say."""
    return recording(" ".join(f"<{speaker}> {words}" for speaker, words in turns))


def _words(spoken, has_speakers):
    """Yield the words at 150 a minute."""
    speaker, start = 0, 0.1
    for each in spoken.split():
        if voice := re.fullmatch(r"<(\d+)>", each):
            speaker = int(voice[1])
            continue
        word = {"word": each.strip(".,?!").lower(), "punctuated_word": each, "language": "en"}
        word |= {"start": start, "end": start + 0.3, "confidence": 0.99}
        yield word | ({"speaker": speaker, "speaker_confidence": 0.9} if has_speakers else {})
        start += 0.4


def error(status, code, message=None):
    return Response({"err_code": code, "err_msg": message or code, "request_id": "r1"}, status)


class FakeDeepgram(Fake):
    def __init__(self, port=0):
        super().__init__(port)
        self.requests = []
        self.confidence = 0.98
        self.outage = None  # While this is a Response, every request gets it.
        self.before = lambda request: None  # It may block, or return a Response.

    def answer(self, request):
        self.requests.append(request)
        if request.headers["Authorization"] != f"Token {KEY}":
            return error(401, "INVALID_AUTH")
        if outage := self.before(request) or self.outage:
            return outage
        if request.path != "/v1/listen":
            return error(404, "Not Found")
        if request.query.get("model") != ["nova-3"] or "language" not in request.query:
            return error(400, "Bad Request", "the real one would use an old model, or English")
        if request.query["language"][0].partition("-")[0] not in LANGUAGES:
            return error(400, "Bad Request", "No such model/language/tier combination found.")
        hints = set(request.query.get("language_hint", []))
        if hints - LANGUAGES or (hints and request.query["language"] != ["multi"]):
            return error(400, "Bad Request", "Invalid language_hint.")
        if len(" ".join(request.query.get("keyterm", [])).encode()) > 500:
            return error(400, "Bad Request", "Keyterm limit exceeded.")
        if not request.body.startswith(_MAGIC):
            return error(400, "Bad Request", "failed to process audio: corrupt or unsupported data")
        spoken = request.body.removeprefix(_MAGIC).rstrip(b"\0").decode()
        transcript = re.sub(r"<\d+> ", "", spoken)
        metadata = {"request_id": "r1", "sha256": "0f3a", "created": "2027-01-02T09:00:00.000Z"}
        metadata |= {"duration": 3.0, "channels": 1, "models": ["m1"], "model_info": {}}
        words = list(_words(spoken, "diarize_model" in request.query))
        heard = {"transcript": transcript, "confidence": self.confidence, "words": words}
        return Response(
            {"metadata": metadata, "results": {"channels": [{"alternatives": [heard]}]}}
        )
