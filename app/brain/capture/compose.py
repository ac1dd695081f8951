"""How an entry reads, given its messages and what has been fetched for them so far."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from brain.capture.faults import FileFault, explain
from brain.capture.files import FileKind, FileStep
from brain.capture.grouping import separator
from brain.capture.message import Attachment, Message, Quote
from brain.locales import Translator
from brain.text import inert, one_line, quoted

Row = dict[str, Any]  # Of `files`, with the `link` that leads to it.
Files = dict[tuple[int, str, str], Row]


def compose(i18n: Translator, messages: Sequence[Message], rows: Sequence[Row]) -> tuple[str, str]:
    """The entry's kind and its Markdown. Whatever is not the owner's own words is a quotation."""
    files = {(row["message_id"], row["role"], row["identity"]): row for row in rows}
    text = _part(i18n, messages[0], None, files)
    for last, message in pairwise(messages):
        text += separator(last, message) + _part(i18n, message, last, files)
    pages = {row["identity"]: row for m in messages for row in _pages_of(m, files)}
    return _kind(messages), _paragraphs(text, *(_page(i18n, row) for row in pages.values()))


def _kind(messages: Sequence[Message]) -> str:
    if any(message.forwarded_from for message in messages):
        return "forward"
    return "album" if messages[0].album else messages[0].kind


def _part(i18n: Translator, message: Message, last: Message | None, files: Files) -> str:
    if message.corrects:
        return i18n.gettext("Correction: {words}", words=message.text)
    forwarded = message.forwarded_from is not None
    attached = (p for file in message.attachments for p in _attached(i18n, message, file, files))
    text = _paragraphs(*attached, inert(message.text) if forwarded else message.text)
    if message.forwarded_from is not None:
        text = quoted(text)
        if not (last and last.forwarded_from == message.forwarded_from):
            heading = i18n.gettext("Forwarded from {name}:", name=_name(message.forwarded_from))
            text = f"{heading}\n{text}"
    # Each piece of a paste and each part of an album repeats what the first replied to.
    return _paragraphs(_quote(i18n, message.quote) if message.quote and not last else "", text)


def _quote(i18n: Translator, quote: Quote) -> str:
    if quote.author:
        heading = i18n.gettext("In reply to {name}:", name=_name(quote.author))
    else:
        heading = i18n.gettext("In reply to:")
    return f"{heading}\n{quoted(inert(quote.text) or '…')}"


def _attached(i18n: Translator, message: Message, file: Attachment, files: Files) -> Iterator[str]:
    row = files[message.id, FileKind.SENT, file.identity]
    fault = row["fault"] and explain(i18n, FileFault(row["fault"]))
    if fault and (
        row["step"] == FileStep.DOWNLOAD or row["fault"] == FileFault.OVER_TELEGRAM_LIMIT
    ):
        size = f", {file.size / 2**20:.1f} MB" if file.size else ""
        name = f"{PurePosixPath(row['path']).name}{size}"
        yield i18n.gettext("(Not saved: {name}. {reason})", name=name, reason=fault)
        return
    yield f"!{row['link']}"
    if fault:
        yield i18n.gettext("(No transcript. {reason})", reason=fault)
    elif heard := row["transcript"]:
        yield quoted(heard) if message.borrowed and not message.forwarded_from else heard
    elif heard == "" and file.kind != "video":
        yield i18n.gettext("(No words were heard.)")
    if version := files.get((message.id, FileKind.TEXT, file.identity)):
        if version["fault"]:
            reason = explain(i18n, FileFault(version["fault"]))
            yield i18n.gettext("(No text version. {reason})", reason=reason)
        else:
            yield i18n.gettext("Text version: {link}", link=version["link"])


def _pages_of(message: Message, files: Files) -> list[Row]:
    keys = ((message.id, FileKind.PAGE, link) for link in message.links)
    return [files[key] for key in keys if key in files]


def _page(i18n: Translator, row: Row) -> str:
    if row["fault"]:
        name, reason = PurePosixPath(row["path"]).stem, explain(i18n, FileFault(row["fault"]))
        return i18n.gettext("(No copy of {name}. {reason})", name=name, reason=reason)
    return i18n.gettext("Copy of the page: {link}", link=row["link"])


def _name(author: str) -> str:
    return inert(one_line(author))


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
