"""Sends the copy as one silent message, and deletes the one before it.

None is sent while the notes reach some other place off the server.
"""

import logging
import shutil
from contextlib import suppress
from pathlib import Path

from brain import bot_api, bots
from brain.channels.capabilities import ChannelName
from brain.errors import BrainError
from brain.locales import Translator
from brain.owners import Owners
from brain.routines.chat_copy.archive import Item, encrypt, pack
from brain.routines.chat_copy.other_copies import other_copies
from brain.routines.chat_copy.record import FILE, Record, last_copy
from brain.settings import Settings
from brain.store import Store
from brain.text import encodable

MAX_BYTES = 50_000_000  # What a bot may upload.
# The timer is hourly, so this makes it daily. A bot can delete a message for 48 hours only.
DUE_SECONDS = 23.5 * 3600
# Another copy that is older than this has missed its day. The doctor allows it two.
OTHER_COPY_SECONDS = 26 * 3600
# `brain backup` leaves this file in the state folder, for a copy at once.
ASKED = "chat-copy.asked"
log = logging.getLogger(__name__)


class ChatCopy:
    def __init__(self, settings: Settings, store: Store, i18n: Translator, owners: Owners) -> None:
        self._settings, self._store, self._i18n, self._owners = settings, store, i18n, owners

    def send_if_due(self, key_file: Path, max_bytes: int = MAX_BYTES) -> None:
        # It goes to Telegram, even if the admin has chosen another chat for alerts.
        chats = (self._owners.admin, *self._owners.people[0].chats)
        admin = next((chat for chat in chats if chat.channel is ChannelName.TELEGRAM), chats[0])
        state = self._settings.runtime_dir
        last, now = last_copy(state), self._store.clock.now()
        is_fresh = last and last.chat == admin.chat and now - last.at < DUE_SECONDS
        if admin.channel is not ChannelName.TELEGRAM or (is_fresh and not (state / ASKED).exists()):
            return
        others = other_copies(self._settings, self._store)
        if any(copy.is_newer_than(now - OTHER_COPY_SECONDS) for copy in others):
            (state / ASKED).unlink(missing_ok=True)
            return
        folder = state / "chat-copy"  # Not in /tmp, which may be memory.
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        try:
            sent = self._send(folder, admin.chat, key_file, max_bytes)
            (folder / FILE).write_text(sent.model_dump_json())
            (folder / FILE).replace(state / FILE)
        except bots.NotStarted as error:
            log.warning("%s", error)  # The doctor says that there is no copy.
            return
        finally:
            shutil.rmtree(folder)
        (state / ASKED).unlink(missing_ok=True)
        # The last copy that was whole is worth more than a tidy chat.
        if last and (sent.has_all_notes or not last.has_all_notes):
            with suppress(BrainError):  # It is too old to delete, or the owner has done so.
                where = {"chat_id": last.chat, "message_id": last.message_id}
                bot_api.call(self._settings, "deleteMessage", **where)

    def _send(self, folder: Path, chat: int, key_file: Path, max_bytes: int) -> Record:
        clock, archive = self._store.clock, folder / "copy.tar.gz"
        left_out = pack(self._settings.vault_path, self._store.path, archive, max_bytes)
        encrypted = folder / f"second-brain-{clock.today()}.tar.gz.gpg"
        encrypt(archive, key_file, encrypted)
        message = bot_api.call(
            self._settings,
            "sendDocument",
            chat_id=chat,
            document=encrypted,
            caption=self._caption(left_out),
            disable_notification=True,
        )
        return Record(
            at=clock.now(),
            chat=chat,
            message_id=message["message_id"],
            left_out=len(left_out),
            has_all_notes=not any(item.is_essential for item in left_out),
        )

    def _caption(self, left_out: list[Item]) -> str:
        text = self._i18n.gettext(
            "An encrypted copy of your notes, replaced each day. If the server is lost, "
            "`make restore` needs only this file and the backup key."
        ).replace("`", "")
        if left_out:
            text += "\n\n" + self._i18n.gettext(
                "Files that had no room in it: {count}, of {megabytes} MB in all. The largest is "
                "{name}. To keep everything, set a remote backup_repository.",
                count=len(left_out),
                megabytes=round(sum(item.size for item in left_out) / 1e6),
                name=encodable(max(left_out, key=lambda item: item.size).path.name),
            )
        return text
