"""`POST /capture`: stores a message from a browser or a token. docs/web.md has its fields.

It answers 200 only after the commit, and a message is stored once for each `key`. So a sender that
gets no answer sends the same again.
"""

import asyncio
import re
import secrets
from contextlib import ExitStack
from pathlib import PurePosixPath

from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from brain import commands
from brain.capture.inbox import Inbox
from brain.capture.message import TEXT_MAX_CHARS, Attachment, Message
from brain.capture.spool import Spool
from brain.channels.web.history import IDS_PER_SECOND
from brain.channels.web.signing_in import redeem
from brain.channels.web.visit import Visit
from brain.errors import BrainError
from brain.locales.detection import guess_language
from brain.readers.faults import FILE_MEGABYTES
from brain.sign_ins import Kind, SignIn
from brain.text import encodable, quoted
from brain.vault.markdown.active import inert

MAX_FILES, MAX_AGE_SECONDS = 50, 90 * 86400
# A character takes up to 12 bytes in a form.
MAX_FIELD_BYTES = 12 * TEXT_MAX_CHARS
MAX_BYTES = (FILE_MEGABYTES << 20) + 2**20
FIELDS = {"text", "quote", "file", "voice", "key", "age", "edits"}
_LINK = re.compile(r"(?i)https?://(?:[^\s<>\"()]|\([^\s()]*\))+(?<![.,;:!?])")


async def capture(request: Request) -> Response:
    visit = Visit(request)
    gettext, sender = visit.i18n.gettext, _sender(visit)
    try:
        async with request.form(max_files=MAX_FILES, max_part_size=MAX_FIELD_BYTES) as form:
            await asyncio.to_thread(_store, visit, sender, form)
    except ClientDisconnect:
        return Response(status_code=400)
    except HTTPException as error:
        if not error.detail.startswith("Too many files"):  # Starlette's words.
            raise
        raise BrainError(gettext("A message holds up to {count} files.", count=MAX_FILES)) from None
    except OSError:
        raise HTTPException(507, gettext("The disk is full, so this is not saved yet.")) from None
    request.app.state.channel.announce()
    return JSONResponse({"saved": True})


def _sender(visit: Visit) -> SignIn:
    scheme, _, token = visit.request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        refusal = visit.i18n.gettext("That token is wrong, or has been revoked.")
        return redeem(visit, Kind.TOKEN, token.strip(), refusal)
    if not visit.sign_in:
        raise HTTPException(401)
    return visit.sign_in


def _store(visit: Visit, sender: SignIn, form: FormData) -> None:
    home, origin, now = visit.home, sender.address, visit.home.clock.now()
    text, quote = _text(form, "text"), _text(form, "quote")
    _check(visit, form, len(text) + len(quote))
    key = f"web:{origin.chat}:{_text(form, 'key')[:100] or secrets.token_hex()}"
    number, age = round(now * IDS_PER_SECOND), re.fullmatch("[0-9]{1,9}", _text(form, "age"))
    # Whoever holds a token may add to the vault, and has no other right of the owner's.
    is_foreign = sender.kind is Kind.TOKEN or bool(quote or _uploads(form, "file"))
    if not is_foreign:
        home.i18n.follow(guess_language(text))
        if not _uploads(form, "voice") and commands.submit(home, key, origin, number, text):
            return
    with ExitStack() as unless_stored:
        attachments = _spooled(Spool(home.store), form, unless_stored)
        message = Message(
            origin=origin,
            id=number,
            sent_at=now - min(int(age[0]) if age else 0, MAX_AGE_SECONDS),
            kind=attachments[0].kind if attachments else "text",
            text="\n\n".join(filter(None, [text, quoted(inert(quote))])),
            attachments=tuple(attachments),
            links=tuple(dict.fromkeys(_LINK.findall(text))),
            has_outside_text=is_foreign,
        )
        if sender.kind is not Kind.TOKEN and (earlier := _edited(visit, sender, form)):
            same = {"id": earlier.id, "sent_at": earlier.sent_at, "edited": True}
            message = message.model_copy(update=same)
        if home.store.healing(lambda: home.intake.accept(key, message)):
            unless_stored.pop_all()


def _edited(visit: Visit, sender: SignIn, form: FormData) -> Message | None:
    """Return the message that this one takes the place of. If that is gone, this one is new."""
    if not re.fullmatch("[0-9]{1,18}", number := _text(form, "edits")):
        return None
    found = Inbox(visit.home.store).latest_version(sender.address, int(number))
    return found.message if found and found.message.is_plain else None


def _check(visit: Visit, form: FormData, length: int) -> None:
    """Refuse a form of which any part would be dropped."""
    gettext, uploads = visit.i18n.gettext, _uploads(form, "file") + _uploads(form, "voice")
    is_misplaced = any(
        name not in FIELDS or isinstance(value, UploadFile) != (name in ("file", "voice"))
        for name, value in form.multi_items()
        if value
    )
    if is_misplaced or not (length or uploads):
        raise BrainError(gettext("Send a form with words as `text`, or files as `file`."))
    if length > TEXT_MAX_CHARS:
        raise BrainError(
            gettext(
                "The text is over the limit of {count} characters.",
                count=format(TEXT_MAX_CHARS, ","),
            )
        )
    if empty := next((each for each in uploads if not each.size), None):
        raise BrainError(gettext("The file {name} is empty.", name=empty.filename))


def _text(form: FormData, name: str) -> str:
    given = (value for value in form.getlist(name) if isinstance(value, str))
    return encodable("\n\n".join(given)).replace("\r\n", "\n").strip()


def _uploads(form: FormData, name: str) -> list[UploadFile]:
    """Return the files of a field. A browser sends a nameless, empty one if none was chosen."""
    files = (value for value in form.getlist(name) if isinstance(value, UploadFile))
    return [each for each in files if each.filename or each.size]


def _spooled(spool: Spool, form: FormData, cleanup: ExitStack) -> list[Attachment]:
    attachments = []
    for field in ("voice", "file"):
        for upload in _uploads(form, field):
            file = spool.attach(upload.filename or "file", upload.file.read())
            cleanup.callback(spool.remove, file.source)
            if field == "voice":
                suffix = PurePosixPath(file.name).suffix
                spoken = {"kind": "voice", "name": "", "suffix": suffix, "speech": True}
                file = file.model_copy(update=spoken)
            attachments.append(file)
    return attachments


ROUTES = [Route("/capture", capture, methods=["POST"], max_body_size=MAX_BYTES)]
