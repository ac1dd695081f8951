"""Turns Discord's JSON into a `Message`. Its Markdown, close to Obsidian's, stays as typed."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from discord.utils import snowflake_time

from brain.capture.message import UNKNOWN, Attachment, Message, Quote, kind_of
from brain.channels.discord.files import source_of
from brain.channels.routing import Json, as_it_came
from brain.store.origin import Address, Trust
from brain.text import link, one_line, quoted
from brain.vault.markdown.active import inert

# Kinds of message that tell of a call, a pin or the end of a poll.
HOUSEKEEPING = {3, 6, 46}
IS_VOICE_MESSAGE = 1 << 13
_CODE = r"```.*?```|`[^`]+`"
# What Discord's client writes for an emoji, a mention and a time.
_TOKEN = re.compile(
    rf"{_CODE}|<a?(?P<emoji>:\w+:)\d+>|<@!?(?P<user>\d+)>|<t:(?P<time>\d{{1,10}})(?::\w)?>",
    re.DOTALL,
)
_QUOTED_REST = re.compile(rf"{_CODE}|^>>> (?P<rest>.*)", re.DOTALL | re.MULTILINE)
_ADDRESS = re.compile(
    rf"{_CODE}|(?P<address>https?://(?:[^\s<>()|]|\([^\s<>()]*+\))++)", re.DOTALL | re.IGNORECASE
)


def sender_of(raw: Json) -> int | None:
    """Return the person who wrote a message, if it is a direct one."""
    author = raw.get("author") or {}
    if "guild_id" in raw or "webhook_id" in raw or author.get("bot") or "id" not in author:
        return None
    return int(author["id"])


def edited_at(raw: Json) -> float:
    stamp = raw.get("edited_timestamp")
    return datetime.fromisoformat(stamp).timestamp() if stamp else 0


def read_message(origin: Address, raw: Json) -> Message:
    # A forward is a message with nothing in it but a copy of the other, which names no author.
    forwarded = [snapshot["message"] for snapshot in raw.get("message_snapshots") or ()]
    body = forwarded[0] if forwarded else raw
    typed, files = body.get("content", ""), tuple(_files(raw, body))
    kind, text = _kind(body, files), _text(body, with_cards=bool(forwarded))
    if not (text or files):
        kind, text = UNKNOWN, as_it_came(body, {"author"})
    has_files = any(file.kind != "voice" for file in files)
    return Message(
        origin=origin,
        id=int(raw["id"]),
        sent_at=snowflake_time(int(raw["id"])).timestamp(),
        kind=kind,
        text=text,
        length=len(typed),
        attachments=files,
        links=() if forwarded else _links(typed),
        forwarded_from="?" if forwarded else None,
        has_outside_text=has_files or _quotes(text),
        is_quotation=kind == UNKNOWN,
        quote=None if forwarded else _quote(origin, raw),
        edited=bool(edited_at(raw)),
    )


def _kind(body: Json, files: tuple[Attachment, ...]) -> str:
    if files:
        return files[0].kind
    return "poll" if body.get("poll") else "sticker" if body.get("sticker_items") else "text"


def _text(body: Json, with_cards: bool) -> str:
    """Return the words. On an owner's own message a card is a link's preview, which is left out."""
    names = {user["id"]: user.get("username", "?") for user in body.get("mentions", ())}

    def spelt(token: re.Match[str]) -> str:
        if token["time"]:
            return f"{datetime.fromtimestamp(int(token['time']), UTC):%Y-%m-%d %H:%M} UTC"
        return f"@{names[token['user']]}" if token["user"] in names else token["emoji"] or token[0]

    typed = _TOKEN.sub(spelt, body.get("content", ""))
    typed = _QUOTED_REST.sub(lambda m: quoted(m["rest"]) if m["rest"] else m[0], typed)
    more = [f"🖼 {sticker['name']}" for sticker in body.get("sticker_items") or ()]
    if poll := body.get("poll"):
        answers = (f"- {answer['poll_media'].get('text', '')}" for answer in poll["answers"])
        more.append("\n".join([poll["question"].get("text", ""), *answers]))
    if with_cards:
        more += map(_card, body.get("embeds", ()))
        more += _shown_in(body.get("components", []))
    return "\n\n".join(filter(None, [typed, *map(inert, more)]))


def _card(embed: Json) -> str:
    title, address = one_line(embed.get("title", "")), embed.get("url", "")
    lines = [link(title, address) if title and address else title or address]
    lines.append(embed.get("description", ""))
    lines += (f"{field['name']}: {field['value']}" for field in embed.get("fields", ()))
    return "\n".join(filter(None, lines))


def _shown_in(components: list[Json]) -> Iterator[str]:
    """Yield the text of a message that an app has laid out in components."""
    for component in components:
        yield component.get("content", "")
        yield from _shown_in(component.get("components", []))


def _files(raw: Json, body: Json) -> Iterator[Attachment]:
    is_voice = body.get("flags", 0) & IS_VOICE_MESSAGE
    for file in body.get("attachments", ()):
        kind = "voice" if is_voice else kind_of(file["filename"], file.get("content_type") or "")
        yield Attachment(
            source=source_of(raw, file),
            identity=file["id"],
            kind=kind,
            name="" if is_voice else _name(file),
            suffix=".ogg" if is_voice else "",
            size=file["size"],
            speech=kind in ("voice", "audio", "video"),
        )


def _name(file: Json) -> str:
    """Return a file's name. Discord cuts `filename` to ASCII, and keeps the stem as `title`."""
    name: str = file["filename"]
    suffix = name[name.rfind(".") :] if "." in name else ""
    return file["title"].removesuffix(suffix) + suffix if file.get("title") else name


def _links(typed: str) -> tuple[str, ...]:
    found = (m["address"].rstrip(".,:;!?\"'*_~]") for m in _ADDRESS.finditer(typed) if m["address"])
    return tuple(dict.fromkeys(found))


def _quotes(text: str) -> bool:
    return bool(re.search(r"^> ", text, re.MULTILINE))


def _quote(origin: Address, raw: Json) -> Quote | None:
    if not (replied := raw.get("referenced_message")):
        return None
    other = read_message(origin, replied | {"referenced_message": None})
    is_outside = other.trust is Trust.OUTSIDE
    if replied["author"].get("bot"):
        # What we quote from the first word on is a transcript, of whoever spoke.
        is_outside = other.text.startswith("> ")
    return Quote(
        message_id=other.id,
        text="" if other.kind == UNKNOWN else other.text,
        author=other.forwarded_from,
        trust=Trust.OUTSIDE if is_outside else Trust.OWNER,
    )
