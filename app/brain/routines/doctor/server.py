"""The doctor's checks of what only a server has: its backups, and its need for a reboot."""

from collections.abc import Callable
from pathlib import Path

from brain.errors import BrainError
from brain.locales import Translator
from brain.routines.chat_copy.record import last_copy
from brain.settings import Settings
from brain.store import Store
from brain.sync.status import STATUS

# Given the time of the last success and a remedy, says when that was, or raises if it is overdue.
Recent = Callable[[float | None, str], str]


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
        # The backup's script leaves it. It says "local" or "remote".
        self._stamp = settings.runtime_dir / "backup.ok"

    def backup(self) -> str | None:
        if not self._has_timer("backup"):
            return None
        fix = self._i18n.gettext("Run `brain backup` to try it now.")
        if self._stamp.with_suffix(".failed").exists():
            fault = self._i18n.gettext("The last backup failed.")
            raise BrainError(f"{fault} {fix}")
        return self._recent(self._stamp.stat().st_mtime if self._stamp.exists() else None, fix)

    def copy_elsewhere(self) -> str:
        """Name a place that would still have the notes if the server were lost."""
        i18n, sync = self._i18n, STATUS.get(self._store)
        if self._has_timer("chat-copy"):
            return self._chat_copy()
        is_saved = self._has_timer("backup") and self._stamp.exists()
        if is_saved and self._stamp.read_text().strip() == "remote":
            return "backup_repository"
        if self._settings.vault_git_remote and sync and sync.at:
            return "git"
        if (self._settings.settings_dir / "syncthing.xml").exists():
            return "Syncthing"
        raise BrainError(
            i18n.gettext(
                "There is none, so the notes would be lost with the server. In the inventory, set "
                "backup_chat_copy to true, or a remote backup_repository. Then run `make deploy`."
            )
        )

    def reboot(self) -> None:
        if (self._root / "run/reboot-required").exists():
            raise BrainError(self._i18n.gettext("An update waits for a reboot. Run `sudo reboot`."))

    def _chat_copy(self) -> str:
        i18n, last = self._i18n, last_copy(self._settings.runtime_dir)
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
