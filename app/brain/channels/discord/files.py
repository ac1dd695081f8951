"""Downloads attachments. A file's address lasts a day, so its message is asked for a new one."""

import json
from contextlib import suppress

from brain.channels.discord.api import DiscordApi
from brain.channels.protocol import ChannelError, Refused
from brain.channels.routing import Json
from brain.readers.faults import FILE_MEGABYTES, FileFault, PermanentFailure, TransientFailure

DOWNLOAD_SECONDS = 300


def source_of(message: Json, file: Json) -> str:
    """Return all that `download` needs to know of an attachment."""
    return json.dumps([message["channel_id"], message["id"], file["id"], file["size"], file["url"]])


async def download(api: DiscordApi, source: str) -> bytes:
    channel, message, identity, size, address = json.loads(source)
    if size > FILE_MEGABYTES << 20:  # It would pass through memory.
        raise PermanentFailure(FileFault.LARGE_FILE)
    try:
        with suppress(Refused):
            return await api.fetch(address, DOWNLOAD_SECONDS)
        path = "/channels/{channel_id}/messages/{id}"
        raw = await api.call("GET", path, channel_id=channel, id=message)
        for body in (raw, *(each["message"] for each in raw.get("message_snapshots") or ())):
            for file in body.get("attachments", ()):
                if file["id"] == identity:
                    return await api.fetch(file["url"], DOWNLOAD_SECONDS)
    except ChannelError:
        pass
    raise TransientFailure(FileFault.CHANNEL_DOWN)
