"""From Telegram's JSON to a `Message`."""

from typing import Any

from brain.capture.message import Attachment, Message
from brain.store.origin import Address, Channel


def read_message(raw: dict[str, Any]) -> Message:
    voice = raw.get("voice")
    return Message(
        origin=Address(Channel.TELEGRAM, raw["chat"]["id"]),
        id=raw["message_id"],
        sent_at=raw["date"],
        kind="voice" if voice else "text" if "text" in raw else "unknown",
        text=raw.get("text") or raw.get("caption", ""),
        attachment=voice and Attachment(source=voice["file_id"], suffix=".ogg", speech=True),
        forwarded_from=_author(raw["forward_origin"]) if "forward_origin" in raw else None,
    )


def _author(origin: dict[str, Any]) -> str:
    who = origin.get("sender_user") or origin.get("sender_chat") or origin.get("chat") or {}
    name = " ".join(who[part] for part in ("title", "first_name", "last_name") if who.get(part))
    return name or origin.get("sender_user_name") or "an unknown sender"
