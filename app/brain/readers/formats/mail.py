"""Reads a saved e-mail: its headers, its text and its attachments."""

import email.policy
import mimetypes
from collections.abc import Iterator
from email.message import EmailMessage
from typing import NamedTuple, cast

from w3lib.encoding import html_to_unicode

from brain.readers import formats
from brain.readers.faults import FileFault, PermanentFailure
from brain.readers.formats import FileText, Source, html
from brain.text import escaped, one_line

_HEADERS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date")
# A smaller picture within the text is a logo or an icon.
LOGO_MAX_BYTES = 15_000


class Attached(NamedTuple):
    name: str
    content: bytes


def read(source: Source) -> FileText:
    """Return the mail with the words of each attachment, or the reason why it has none."""
    text, attachments = parse(source.content)
    sections, fault = [text], None
    for name, content in attachments:
        try:
            inner = formats.read(source._replace(name=name, content=content))
        except PermanentFailure as failure:
            inner = FileText([], None if failure.fault is FileFault.NO_TEXT else failure.fault)
        if formats.format_of(name):
            fault = inner.fault or fault
        sections += [f"## {escaped(name)}", *(page.text for page in inner.pages)]
    return FileText.unpaged("\n\n".join(sections))._replace(fault=fault)


def parse(content: bytes) -> tuple[str, list[Attached]]:
    """Return the mail's own words as Markdown, and its attachments."""
    start = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    mail = email.message_from_bytes(start, EmailMessage, policy=email.policy.default)
    if not any(name in mail for name in (*_HEADERS, "Subject")):
        raise PermanentFailure(FileFault.UNREADABLE)
    parts = list(_parts(mail))
    attachments = [part for part in parts if isinstance(part, Attached)]
    facts = [(name, str(mail.get(name, ""))) for name in _HEADERS]
    facts.append(("Attachments", ", ".join(each.name for each in attachments)))
    lines = "\n".join(f"- {name}: {escaped(one_line(fact))}" for name, fact in facts if fact)
    subject = escaped(one_line(str(mail.get("Subject", "")))) or "Mail"
    texts = (part for part in parts if isinstance(part, str))
    return "\n\n".join([f"# {subject}", lines, *texts]), attachments


def _parts(part: EmailMessage) -> Iterator[str | Attached]:
    """Yield what a mail program would show, in order."""
    kind, name = part.get_content_type(), one_line(part.get_filename() or "")
    if kind == "message/rfc822":
        content = cast(EmailMessage, part.get_payload(0)).as_bytes()
        yield Attached(f"{name.removesuffix('.eml') or 'Forwarded'}.eml", content)
    elif part.is_multipart():
        children = cast(list[EmailMessage], part.get_payload())
        # Plain text beside HTML says the same, or only "Open this in a browser".
        if kind == "multipart/alternative" and part.get_body(("html",)):
            children = [child for child in children if child.get_content_type() != "text/plain"]
        for child in children:
            yield from _parts(child)
    else:
        content = cast(bytes, part.get_payload(decode=True))
        is_inline = kind.startswith("image/") and part["Content-ID"] and not part.is_attachment()
        if kind in ("text/plain", "text/html") and not name:
            text = html_to_unicode(f"{kind}; charset={part.get_content_charset()}", content)[1]
            text = html.text_of(text) if kind == "text/html" else text.replace("\r\n", "\n")
            yield escaped(text.strip())
        elif is_inline and len(content) <= LOGO_MAX_BYTES:
            yield "(A small picture is not included.)"
        else:
            yield Attached(name or f"attachment{mimetypes.guess_extension(kind) or ''}", content)
