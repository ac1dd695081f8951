"""Renames a meeting's speakers when the owner says "Speaker 2 is Dana". It needs no model."""

import logging
import re
from collections.abc import Iterator

from brain.capture.files import File, FileKind, Files
from brain.capture.inbox import Inbox
from brain.store import Store
from brain.store.entries import Entries, Entry
from brain.store.origin import Trust
from brain.vault.errors import VaultError
from brain.vault.journal import Journal
from brain.vault.markdown.quotations import without_quotations
from brain.vault.writer import Writer

# A message that is no reply is taken to be about the last meeting, for this long.
RECENT_SECONDS = 7 * 86400
# Patterns for numbers, as they come out when the owner says it aloud.
_NUMBERS = {
    word: number
    for words in (
        "one two three four five six",
        "один два три четыре пять шесть",
        "bir iki üç dört beş altı",
        "bir ikki uch to.rt besh olti",
        "first second third fourth fifth sixth",
        "первый второй третий четв[её]ртый пятый шестой",
        "birinci ikinci üçüncü dördüncü beşinci altıncı",
        "birinchi ikkinchi uchinchi to.rtinchi beshinchi oltinchi",
    )
    for number, word in enumerate(words.split(), 1)
}
_SPEAKER = "(?:speaker|спикер|говорящий|konuşmacı|so.?zlovchi)"
_NUMBER = rf"(\d\d?|{'|'.join(_NUMBERS)})"
# The number may come first, as in "the second speaker" and "2. konuşmacı".
_NAMING = (
    r"(?:^|[,;.!:\n]|\b(?:and|и|а|ve|va) ) *"
    rf"(?:{_SPEAKER} *{_NUMBER}|(?:the )?{_NUMBER}(?:-?й|st|nd|rd|th)?[-. ]+{_SPEAKER})\b"
    r" *[-–—=:]? *(?:(?:is|это|bu) +)?"
    r"((?:dr\. )?[^\W\d_][\w'’ʻ-]*(?: [\w'’ʻ-]+){0,2}?)(?= *(?:[,;.!\n]|$)| (?:and|и|а|ve|va) )"
)
# A paragraph's speaker, named or not. The number stays, so that a name can be put right.
_LABEL = re.compile(r"^\*\*[^*\n]*?(\d+)\)?\*\*(?= · \d+:\d\d:\d\d)", re.MULTILINE)

log = logging.getLogger(__name__)


def name_speakers(store: Store, writer: Writer, entry: Entry) -> None:
    """Put the names that an entry gives into its meeting's note. It is safe to repeat."""
    if (
        not ((names := _names_in(store, entry)) and (note := _meeting_of(store, entry)))
        or note.step
    ):
        return

    def label(found: re.Match[str]) -> str:
        name = names.get(int(found[1]))
        return f"**{name} ({found[1]})**" if name else found[0]

    path = Journal(store).whereabouts(note.path, 0)  # The agent may have moved it.
    try:
        writer.rewrite(path, lambda text: _LABEL.sub(label, text))
    except VaultError:  # The note is gone. The agent still gets the message.
        log.warning("the speakers of file %d cannot be renamed", note.id)


def instructions(store: Store, entry: Entry) -> Iterator[str]:
    """Tell the agent what to do about an entry's meeting, or about the names that it gives."""
    if _names_in(store, entry) and _meeting_of(store, entry):
        yield (
            "The meeting's transcript has been given these speakers' names already. Use them in "
            "what you file, or have filed, from it."
        )
    if any(f.kind is FileKind.TRANSCRIPT and not f.fault for f in Files(store).of_entry(entry.id)):
        yield (
            "Read all of the linked transcript, unless you have. File what was decided, and each "
            "promise with who made it and by when; the owner's own become tasks. Reply with those "
            "decisions and promises. Name a speaker only if it is clear who it is."
        )


def names_in(text: str) -> dict[int, str]:
    """Return the names by speaker. Only capitals make a name: "Speaker 2 is wrong" gives none."""
    if not re.search(_SPEAKER, text, re.IGNORECASE):  # The whole pattern is slow to compile.
        return {}
    return {
        _number(after or before): name
        for after, before, name in re.findall(_NAMING, text, re.IGNORECASE)
        if name[0].isupper() and name.split()[-1][0].isupper() and "__" not in name
    }


def _number(word: str) -> int:
    if word.isdecimal():
        return int(word)
    return next(n for each, n in _NUMBERS.items() if re.fullmatch(each, word, re.IGNORECASE))


def _names_in(store: Store, entry: Entry) -> dict[int, str]:
    """Return the names in the owner's own words, typed or spoken. A later one wins."""
    messages = Inbox(store).messages_of(entry.id)
    texts = [message.own_text for message in messages if message.own_text]
    files = Files(store).of_entry(entry.id)
    if entry.trust is Trust.OWNER and not any(each.kind is FileKind.TRANSCRIPT for each in files):
        texts = [each.transcript or "" for each in files] + texts
    return names_in(without_quotations("\n\n".join(texts)))


def _meeting_of(store: Store, entry: Entry) -> File | None:
    """Return the entry's own meeting or, if it has no file that could be one, the last."""
    files = Files(store)
    of_entry = files.of_entry(entry.id)
    own = next((file for file in of_entry if file.kind is FileKind.TRANSCRIPT), None)
    if own or (of_entry and entry.trust is Trust.OUTSIDE):
        return own
    if not (last := files.latest_transcript(entry.address)):
        return None
    age = entry.sent_at - Entries(store).get(last.entry_id).sent_at
    return last if last.entry_id < entry.id and age < RECENT_SECONDS else None
