"""The doctor's checks of what only a server has: its backups, and its need for a reboot."""

from collections.abc import Callable
from pathlib import Path

from brain.channels.capabilities import ChannelName
from brain.errors import BrainError
from brain.locales import Translator
from brain.routines.chat_copy.other_copies import BACKUP_FAILED, BACKUP_OK, other_copies
from brain.routines.chat_copy.record import last_copy
from brain.settings import Settings
from brain.store import Store

# Daily work may miss one turn, with some slack, before that is a fault.
DAILY_WORK_SECONDS = 50 * 3600
# Given the time of the last success and a remedy, says when that was, or raises if it is overdue.
Recent = Callable[[float | None, str], str]


class Remark(str):
    """A finding that is no fault, but that the owner is told even when all is well."""


class ServerChecks:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        i18n: Translator,
        recent: Recent,
        root: Path = Path("/"),
    ) -> None:
        self._settings, self._store, self._i18n = settings, store, i18n
        self._recent, self._root = recent, root
        self._stamp = settings.runtime_dir / BACKUP_OK

    def backup(self) -> str | None:
        if not self._has_timer("backup"):
            return None
        fix = self._i18n.gettext("Run `brain backup` to try it now.")
        if self._stamp.with_name(BACKUP_FAILED).exists():
            fault = self._i18n.gettext("The last backup failed.")
            raise BrainError(f"{fault} {fix}")
        return self._recent(self._stamp.stat().st_mtime if self._stamp.exists() else None, fix)

    def copy_elsewhere(self) -> str:
        """Name a place that would still have the notes if the server were lost."""
        i18n, oldest = self._i18n, self._store.clock.now() - DAILY_WORK_SECONDS
        copies = list(other_copies(self._settings, self._store))
        current = [copy for copy in copies if copy.is_newer_than(oldest)]
        behind = ""
        if places := ", ".join(copy.place for copy in copies if copy not in current):
            behind = i18n.gettext("The notes are not reaching {places}.", places=places)
        try:
            if current:
                newest = max(current, key=lambda copy: copy.at or 0)
                found = f"{newest.place}, {self._recent(newest.at, '')}"
            else:
                found = self._chat_copy()
        except BrainError as error:
            raise BrainError(f"{i18n.translate(error)} {behind}".rstrip()) from None
        return Remark(f"{found}. {behind}") if behind else found

    def reboot(self) -> None:
        if (self._root / "run/reboot-required").exists():
            raise BrainError(self._i18n.gettext("An update waits for a reboot. Run `sudo reboot`."))

    def _chat_copy(self) -> str:
        i18n, last = self._i18n, last_copy(self._settings.runtime_dir)
        if ChannelName.TELEGRAM not in self._settings.bots:
            raise BrainError(
                i18n.gettext(
                    "There is none, so the notes would be lost with the server. In the inventory, "
                    "set a remote backup_repository. Then run `make deploy`."
                )
            )
        if not self._has_timer("chat-copy"):
            raise BrainError(
                i18n.gettext(
                    "There is none, so the notes would be lost with the server. In the inventory, "
                    "set backup_enabled and backup_chat_copy to true, or a remote "
                    "backup_repository. Then run `make deploy`."
                )
            )
        if not last:
            raise BrainError(
                i18n.gettext(
                    "There is none yet. Press Start in the bot's chat, and one follows within the "
                    "hour, or at once with `brain backup`."
                )
            )
        if not last.has_all_notes:
            raise BrainError(
                i18n.gettext(
                    "The notes have outgrown the copy in the chat. In the inventory, set a remote "
                    "backup_repository. Then run `make deploy`."
                )
            )
        when = self._recent(last.at, i18n.gettext("Run `brain backup` to try it now."))
        found = f"Telegram, {when}"
        if last.left_out:
            found += "; " + i18n.gettext("files that had no room: {count}", count=last.left_out)
        return found

    def _has_timer(self, name: str) -> bool:
        return (self._root / f"etc/systemd/system/brain-{name}.timer").exists()
