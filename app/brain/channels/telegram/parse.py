"""Turns Telegram's JSON into a `Message`."""

import logging
import mimetypes
import re
from collections.abc import Iterator
from typing import NamedTuple

from brain.capture.message import UNKNOWN, Attachment, Message, Quote, kind_of
from brain.channels.capabilities import ChannelName
from brain.channels.routing import Json, as_it_came, storable
from brain.channels.telegram import entities, rich
from brain.channels.telegram.special_messages import RENDERERS, display_name
from brain.store.origin import Address, Trust
from brain.text import link
from brain.vault.markdown.active import inert

# With the suffix for one that has no name. An animation also sets `document`, so it comes first.
FILES = {
    "voice": ".ogg",
    "video_note": ".mp4",
    "animation": ".mp4",
    "live_photo": ".mp4",
    "photo": ".jpg",
    "video": ".mp4",
    "audio": ".mp3",
    "document": "",
}
SPOKEN = {"voice", "video_note", "video", "audio"}
# Made by the sender there and then. Any other kind may carry somebody else's words.
OWN = {"text", "voice", "video_note", "location", "poll", "checklist", "sticker", "dice"}
_ENVELOPE = {
    *("message_id", "date", "edit_date", "from", "chat", "forward_origin", "reply_to_message"),
    *("caption", "caption_entities"),
}
_TYPES = mimetypes.MimeTypes()  # Python's own table, the same on every machine.
log = logging.getLogger(__name__)


class _Content(NamedTuple):
    kind: str
    text: str
    attachments: tuple[Attachment, ...] = ()
    links: tuple[str, ...] = ()
    has_outside_text: bool = True
    is_quotation: bool = False


def read_message(raw: Json) -> Message:
    """Return the message. Content that cannot be understood is kept as it came."""
    raw = storable(raw)
    envelope = {
        "origin": Address(ChannelName.TELEGRAM, raw["chat"]["id"]),
        "id": raw["message_id"],
        "sent_at": raw["date"],
        "edited": "edit_date" in raw,
        "length": len(str(raw.get("text") or raw.get("caption") or "")),
    }
    try:
        content, author = _content(raw), _forwarded_from(raw)
        if author:
            content = content._replace(links=())
        return Message(
            **envelope,
            **content._asdict(),
            album=raw.get("media_group_id"),
            forwarded_from=author,
            quote=_quote(raw),
        )
    except Exception:
        log.warning("a message is not as the Bot API describes it", exc_info=True)
        text = as_it_came(raw, {"from", "chat"})
        return Message(**envelope, kind=UNKNOWN, text=text, is_quotation=True)


def _content(raw: Json) -> _Content:
    if "rich_message" in raw:
        return _rich(raw["rich_message"]["blocks"])
    typed = raw.get("text") or raw.get("caption", "")
    marks = raw.get("entities") or raw.get("caption_entities", [])
    text, files = entities.to_markdown(typed, marks), tuple(_files(raw))
    kind = next((kind for kind in (*FILES, *RENDERERS, "text") if kind in raw), UNKNOWN)
    if kind in RENDERERS:
        card = inert(RENDERERS[kind](raw[kind]))
        text = f"{card}\n\n{text}".strip()
    elif kind == UNKNOWN:
        text = f"{text}\n\n{as_it_came(raw, _ENVELOPE)}".strip()
    has_outside_text = kind not in OWN or any(mark["type"] in entities.QUOTES for mark in marks)
    # A shared contact or place has no caption, and its every word may be a stranger's.
    is_quotation = kind not in (*OWN, *FILES)
    links = _pages(entities.linked_urls(typed, marks))
    return _Content(kind, text, files, links, has_outside_text, is_quotation)


def _rich(blocks: list[Json]) -> _Content:
    nodes = list(rich.nodes(blocks))
    holders = (node for node in nodes if node.get("type") in (*FILES, "voice_note"))
    files = tuple(file for node in holders for file in _files(node))
    links = _pages([node["url"] for node in nodes if node.get("type") == "url"])
    has_outside_text = bool(files) or any(node.get("type") in rich.QUOTES for node in nodes)
    return _Content("rich", rich.to_markdown(blocks), files, links, has_outside_text)


def _files(holder: Json) -> Iterator[Attachment]:
    if "voice_note" in holder:
        holder = {"voice": holder["voice_note"]}
    for kind, suffix in FILES.items():
        if kind not in holder or (kind == "document" and "animation" in holder):
            continue
        file = holder[kind]
        if kind == "photo":
            file = max(reversed(file), key=lambda size: size.get("width", 0))
        name, mime = file.get("file_name", ""), file.get("mime_type", "")
        yield Attachment(
            source=file["file_id"],
            identity=file.get("file_unique_id", file["file_id"]),
            kind=kind,
            name=name,
            suffix=suffix if kind == "voice" else _TYPES.guess_extension(mime) or suffix,
            size=file.get("file_size", 0),
            speech=(kind_of(name, mime) if kind == "document" else kind) in SPOKEN,
        )


def _pages(links: list[str]) -> tuple[str, ...]:
    """Return the links that are plainly web addresses. Telegram also takes `notes.md` for one."""
    whole = (re.sub(r"^(?=www\.)", "https://", link, flags=re.IGNORECASE) for link in links)
    return tuple(dict.fromkeys(link for link in whole if re.match("(?i)https?://", link)))


def _forwarded_from(raw: Json) -> str | None:
    if "forward_origin" in raw:
        return _author(raw["forward_origin"])
    # An inline bot wrote this, and the owner only picked it.
    return display_name(raw["via_bot"]) or "?" if "via_bot" in raw else None


def _author(origin: Json) -> str:
    who = origin.get("sender_user") or origin.get("sender_chat") or origin.get("chat") or {}
    name: str = display_name(who) or origin.get("sender_user_name") or "?"
    if who.get("username") and "message_id" in origin:
        name = link(name, f"https://t.me/{who['username']}/{origin['message_id']}")
    return f"{name}, {origin['author_signature']}" if "author_signature" in origin else name


def _quote(raw: Json) -> Quote | None:
    part = raw.get("quote")
    selected = entities.to_markdown(part["text"], part.get("entities", [])) if part else ""
    if elsewhere := raw.get("external_reply"):
        source = _author(elsewhere.get("origin", {}))
        return Quote(message_id=None, text=selected, author=source, trust=Trust.OUTSIDE)
    replied = raw.get("reply_to_message")
    # In a topic, every message is a reply to the one that opened it.
    if not replied or "forum_topic_created" in replied:
        return None
    content, author = _content(replied), _forwarded_from(replied)
    has_outside_text = content.has_outside_text or author is not None
    if replied.get("from", {}).get("is_bot"):
        # What we fold away from the first word on is a transcript, of whoever spoke.
        marks = replied.get("entities", [])
        has_outside_text = any(
            m["type"] == "expandable_blockquote" and not m["offset"] for m in marks
        )
    return Quote(
        message_id=replied["message_id"],
        text=selected or ("" if content.kind == UNKNOWN else content.text),
        selected=bool(selected),
        author=author,
        trust=Trust.OUTSIDE if has_outside_text else Trust.OWNER,
    )
