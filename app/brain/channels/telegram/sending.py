"""One part of an outbox row, as a call to Telegram."""

import json
import os
from functools import lru_cache
from sqlite3 import Row

from brain.channels.telegram.api import Json, Refused, Telegram, upload
from brain.channels.telegram.rendering import render, render_folded
from brain.channels.telegram.splitting import Part
from brain.home import Home

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png"}
MAX_PHOTO = 10 * 2**20
UPLOAD_SECONDS = 60


def parts_of(row: Row) -> list[Part]:
    if row["file"]:
        return [Part(row["text"][:900], [])]
    return _rendered(row["text"], row["folded"])


@lru_cache(1)  # Each part of a long reply asks again.
def _rendered(text: str, folded: bool) -> list[Part]:
    return (render_folded if folded else render)(text)


async def send_part(home: Home, telegram: Telegram, row: Row, part: Part, last: bool) -> int:
    """Return the id of the message."""
    repeat = ""
    if row["unconfirmed"]:
        repeat = "\n\n" + home.i18n.gettext("(You may have had this message already.)")
    options: Json = {"chat_id": row["chat"]}
    if row["reply_to"] and not row["parts_sent"]:
        reply = {"message_id": row["reply_to"], "allow_sending_without_reply": True}
        options["reply_parameters"] = reply
    if last and (buttons := json.loads(row["buttons"])):
        keyboard = [[{"text": a, "callback_data": b} for a, b in line] for line in buttons]
        options["reply_markup"] = {"inline_keyboard": keyboard}
    if row["file"]:
        forms = _file_forms(home, row["file"], part.text + repeat)
    else:
        # A preview would make Telegram fetch an address that outside content chose.
        options["link_preview_options"] = {"is_disabled": True}
        styled = {"text": part.text + repeat, "entities": part.entities}
        forms = [("sendMessage", styled)] if part.entities else []
        forms.append(("sendMessage", {"text": part.unformatted() + repeat}))
    return await _first_accepted(telegram, [(name, form | options) for name, form in forms])


def _file_forms(home: Home, path: str, caption: str) -> list[tuple[str, Json]]:
    file = home.vault.root / path
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):
        text = home.i18n.gettext("I cannot send {name}: the file is gone.", name=file.name)
        return [("sendMessage", {"text": text})]
    common = {"caption": caption, "timeout_seconds": UPLOAD_SECONDS}
    forms = [("sendDocument", common | {"document": upload(file)})]
    if file.suffix.lower() in PHOTO_SUFFIXES and file.stat().st_size <= MAX_PHOTO:
        forms.insert(0, ("sendPhoto", common | {"photo": upload(file)}))
    return forms


async def _first_accepted(telegram: Telegram, forms: list[tuple[str, Json]]) -> int:
    """Each form is plainer than the one before."""
    (name, parameters), *plainer = forms
    try:
        return int((await telegram.call(name, **parameters))["message_id"])
    except Refused:
        if not plainer:
            raise
        return await _first_accepted(telegram, plainer)
