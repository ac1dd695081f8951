"""Writes an entry's Markdown, from its messages and what has been fetched for them so far."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise
from pathlib import PurePosixPath

from brain.capture.files import File, FileKind, FileStep
from brain.capture.grouping import separator
from brain.capture.message import Attachment, Message, Quote
from brain.locales import Translator
from brain.readers import versions
from brain.readers.faults import FileFault, explain
from brain.text import one_line, quoted
from brain.vault.markdown.active import inert

_TOO_LARGE = (FileFault.OVER_DOWNLOAD_LIMIT, FileFault.LARGE_FILE)


class Composer:
    """Composes one entry. Whatever is not the owner's own words becomes a quotation."""

    def __init__(self, i18n: Translator, files: Sequence[File], link: Callable[[str], str]) -> None:
        """Set up for an entry's `files`. `link` turns a path into a link from the entry's note."""
        self._i18n, self._link = i18n, link
        self._files = {(file.message_id, file.kind, file.identity): file for file in files}

    def compose(self, messages: Sequence[Message]) -> tuple[str, str]:
        """Return the entry's kind and its text."""
        text = self._message(messages[0], None)
        for last, message in pairwise(messages):
            text += separator(last, message) + self._message(message, last)
        keys = ((each.id, FileKind.PAGE, link) for each in messages for link in each.links)
        pages = {key[2]: self._files[key] for key in keys if key in self._files}
        copies = list(map(self._page, pages.values()))
        if any(link not in pages for each in messages for link in each.links):
            copies.append(self._i18n.gettext("(No copies of the further links: too many.)"))
        return _kind(messages), _paragraphs(text, *copies)

    def _message(self, message: Message, last: Message | None) -> str:
        i18n, source = self._i18n, message.forwarded_from
        if message.corrects:
            return i18n.gettext("Correction: {words}", words=message.text)
        is_foreign = source is not None or message.is_quotation
        attached = (part for file in message.attachments for part in self._attached(message, file))
        text = _paragraphs(*attached, inert(message.text) if is_foreign else message.text)
        if is_foreign:
            text = quoted(text)
        if source is not None and not (last and last.forwarded_from == source):
            text = i18n.gettext("Forwarded from {name}:", name=_name(source)) + f"\n{text}"
        # Each piece of a paste and each part of an album repeats what the first replied to.
        return _paragraphs(self._quote(message.quote) if message.quote and not last else "", text)

    def _quote(self, quote: Quote) -> str:
        if quote.author:
            heading = self._i18n.gettext("In reply to {name}:", name=_name(quote.author))
        else:
            heading = self._i18n.gettext("In reply to:")
        return f"{heading}\n{quoted(inert(quote.text) or '…')}"

    def _attached(self, message: Message, attachment: Attachment) -> Iterator[str]:
        i18n, file = self._i18n, self._files[message.id, FileKind.SENT, attachment.identity]
        reason = self._reason(file)
        if reason and (file.step is FileStep.DOWNLOAD or file.fault in _TOO_LARGE):
            size = f", {attachment.size / 2**20:.1f} MB" if attachment.size else ""
            name = f"{PurePosixPath(file.path).name}{size}"
            yield i18n.gettext("(Not saved: {name}. {reason})", name=name, reason=reason)
            return
        yield f"!{self._link(file.path)}"
        if reason and not file.transcript:
            yield i18n.gettext("(No transcript. {reason})", reason=reason)
        elif file.transcript:
            if reason:
                yield f"({reason})"
            yield self._heard(message, file, file.transcript)
        elif file.transcript == "" and attachment.kind != "video":
            yield i18n.gettext("(No words were heard.)")
        if version := self._files.get((message.id, FileKind.TEXT, attachment.identity)):
            yield self._version(version)
        for number in count():
            enclosed = Attachment(source="", identity=f"{file.identity}/{number}", kind="document")
            if (message.id, FileKind.SENT, enclosed.identity) not in self._files:
                break
            yield from self._attached(message, enclosed)

    def _heard(self, message: Message, recording: File, transcript: str) -> str:
        note = self._files.get((message.id, FileKind.TRANSCRIPT, recording.identity))
        if note and not note.fault:
            return self._i18n.gettext("Transcript: {link}", link=self._link(note.path))
        is_foreign = note or message.has_outside_text
        return quoted(transcript) if is_foreign and not message.forwarded_from else transcript

    def _version(self, version: File) -> str:
        i18n, link, reason = self._i18n, self._link(version.path), self._reason(version)
        if version.path.endswith(versions.JPEG):
            return i18n.gettext("(No JPEG. {reason})", reason=reason) if reason else f"!{link}"
        if reason:
            return i18n.gettext("(No text version. {reason})", reason=reason)
        return i18n.gettext("Text version: {link}", link=link)

    def _page(self, file: File) -> str:
        if reason := self._reason(file):
            name = PurePosixPath(file.path).stem
            return self._i18n.gettext("(No copy of {name}. {reason})", name=name, reason=reason)
        return self._i18n.gettext("Copy of the page: {link}", link=self._link(file.path))

    def _reason(self, file: File) -> str:
        return explain(self._i18n, file.fault, file.address.capabilities) if file.fault else ""


def _kind(messages: Sequence[Message]) -> str:
    if any(message.forwarded_from for message in messages):
        return "forward"
    return "album" if messages[0].album else messages[0].kind


def _name(author: str) -> str:
    return inert(one_line(author))


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
