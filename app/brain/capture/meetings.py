"""Lays out a long recording's transcript, with speakers, paragraphs and times."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from brain.locales import Translator
from brain.text import clipped, escaped
from brain.vault.markdown.active import inert

# About four minutes of speech. A shorter transcript stays in the daily note.
MIN_CHARS = 3500
# So does this much of the owner's voice alone, where it keeps the owner's rights.
OWN_MAX_CHARS = 15_000
# A paragraph ends with the first sentence past this length or, lacking one, at twice the length.
PARAGRAPH_CHARS = 500
# Search finds sections, so a heading comes this often.
SECTION_SECONDS = 300
SUMMARY_MAX_SPEAKERS = 12


class Passage(NamedTuple):
    start: float  # In seconds.
    text: str
    speaker: int | None = None  # From 0, if the voices were told apart.


def paragraphs(passages: Iterable[Passage]) -> list[Passage]:
    """Join words or sentences into paragraphs, each of one speaker."""
    joined: list[Passage] = []
    for passage in passages:
        if joined and joined[-1].speaker == passage.speaker and not _is_full(joined[-1].text):
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text} {passage.text}")
        else:
            joined.append(passage)
    return joined


def _is_full(text: str) -> bool:
    return len(text) > PARAGRAPH_CHARS * (1 if text.endswith((".", "?", "!", "。")) else 2)


def is_meeting(paragraphs: Sequence[Passage], is_own: bool) -> bool:
    """Whether the transcript gets a note of its own."""
    is_dictated = is_own and not _has_voices(paragraphs)
    return sum(len(each.text) for each in paragraphs) > (
        OWN_MAX_CHARS if is_dictated else MIN_CHARS
    )


def transcript(i18n: Translator, paragraphs: Sequence[Passage]) -> str:
    """Return the note's text. `speakers` depends on how a paragraph starts."""
    blocks, section = [], None
    for each in paragraphs:
        if section != (section := each.start // SECTION_SECONDS):
            blocks.append(f"## {_time(each.start)}")
        name = f"**{_speaker(i18n, each)}** · " if _has_voices(paragraphs) else ""
        blocks.append(f"{name}{_time(each.start)}\n{escaped(each.text)}")
    return inert("\n\n".join(blocks))


def summary(i18n: Translator, paragraphs: Sequence[Passage]) -> str:
    """Return what the chat shows: enough of each speaker to tell who it is."""
    minutes = int(paragraphs[-1].start // 60) + 1
    text = i18n.gettext("The transcript is a note of its own ({minutes} min).", minutes=minutes)
    if not _has_voices(paragraphs):
        return f"{text}\n\n{clipped(paragraphs[0].text, PARAGRAPH_CHARS)}"
    # A first word is often just "Yes".
    in_order = sorted(paragraphs, key=lambda each: (len(each.text) < 60, each.start), reverse=True)
    samples = sorted({each.speaker or 0: each for each in in_order}.items())[:SUMMARY_MAX_SPEAKERS]
    lines = (f"{_speaker(i18n, each)}: {clipped(each.text, 150)}" for _, each in samples)
    how = i18n.gettext("To name a speaker, write: Speaker 2 is Dana")
    return "\n\n".join([f"{text} {how}", *lines])


def _has_voices(paragraphs: Sequence[Passage]) -> bool:
    return any(each.speaker != paragraphs[0].speaker for each in paragraphs)


def _speaker(i18n: Translator, passage: Passage) -> str:
    return i18n.gettext("Speaker {number}", number=(passage.speaker or 0) + 1)


def _time(seconds: float) -> str:
    return f"{int(seconds // 3600)}:{int(seconds // 60 % 60):02}:{int(seconds % 60):02}"
