"""Prepares text for typing into Claude Code, so that it stays text."""

import re
import unicodedata

SUBMIT = ("C-x", "C-n")
# Control bytes could end the paste early. The rest makes the prompt wait for a second submit.
_UNTYPABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff"
    "\ud800-\udfff]"
)
# A longer paste would be wrapped in a tag that tells the model it is not the user's own words.
_PIECE = re.compile(r"[^\n]{1,399}\n?|\n")
_MARKS = re.compile(r"([^\x00-\u02ff\w]{100})")


def typable(text: str) -> str:
    """Return the text as Claude Code will see it."""
    text = re.sub("\r\n?|[\v\f\x85\u2028\u2029]", "\n", text).replace("\t", "    ")
    return _composed(_UNTYPABLE.sub("", text)).strip()


def frames(prompt: str) -> str:
    """Return a prompt as bracketed pastes.

    A space is added, which keeps a final `\\` or `:smile` from acting.
    """
    return "".join(f"\x1b[200~{piece}\x1b[201~" for piece in _PIECE.findall(f"{typable(prompt)} "))


def arrived_whole(prompt: str, submitted: str) -> bool:
    """Compare letters and digits only, as Claude Code drops some invisible characters."""
    return _letters(typable(prompt)) == _letters(submitted)


def _letters(text: str) -> str:
    return re.sub("[\\W\u115f\u1160\u3164\uffa0]", "", _composed(text))


def _composed(text: str) -> str:
    """Compose accents, in pieces, as the time for one run of them grows with its square."""
    return "".join(unicodedata.normalize("NFC", piece) for piece in _MARKS.split(text))
