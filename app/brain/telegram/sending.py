"""One part of an outbox row, as a call to Telegram."""

import asyncio
import json
from sqlite3 import Row

from brain.home import Home
from brain.telegram.api import Json, Refused, Telegram, upload
from brain.telegram.rendering import render, render_folded
from brain.telegram.splitting import Part

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png"}
UPLOAD_SECONDS = 60


def parts_of(row: Row) -> list[Part]:
    if row["file"]:
        return [Part(row["text"][:1000], [])]
    return (render_folded if row["folded"] else render)(row["text"])


async def send_part(home: Home, telegram: Telegram, row: Row, part: Part, last: bool) -> int:
    """Return the id of the message."""
    text = part.text
    if row["unconfirmed"]:
        text += "\n\n" + home.words.gettext("(You may have had this message already.)")
    options: Json = {"chat_id": row["chat"]}
    if row["reply_to"] and not row["parts_sent"]:
        reply = {"message_id": row["reply_to"], "allow_sending_without_reply": True}
        options["reply_parameters"] = reply
    if last and (buttons := json.loads(row["buttons"])):
        keyboard = [[{"text": a, "callback_data": b} for a, b in line] for line in buttons]
        options["reply_markup"] = {"inline_keyboard": keyboard}
    if row["file"]:
        forms = await _file_forms(home, row["file"], text)
    else:
        # A preview would make Telegram fetch an address that outside content chose.
        plain = {"text": text, "link_preview_options": {"is_disabled": True}}
        forms = [("sendMessage", plain | {"entities": part.entities})] if part.entities else []
        forms.append(("sendMessage", plain))
    return await _first_accepted(telegram, [(name, form | options) for name, form in forms])


async def _file_forms(home: Home, path: str, caption: str) -> list[tuple[str, Json]]:
    file = home.vault.root / path
    try:
        content = upload(file.name, await asyncio.to_thread(file.read_bytes))
    except OSError:
        text = home.words.gettext("I cannot send {name}: the file is gone.", name=file.name)
        return [("sendMessage", {"text": text})]
    common = {"caption": caption[:1024], "patience": UPLOAD_SECONDS}
    photo = [("sendPhoto", common | {"photo": content})] if file.suffix in PHOTO_SUFFIXES else []
    return [*photo, ("sendDocument", common | {"document": content})]


async def _first_accepted(telegram: Telegram, forms: list[tuple[str, Json]]) -> int:
    """Each form is plainer than the one before."""
    (name, parameters), *plainer = forms
    try:
        return int((await telegram.call(name, **parameters))["message_id"])
    except Refused:
        if not plainer:
            raise
        return await _first_accepted(telegram, plainer)
