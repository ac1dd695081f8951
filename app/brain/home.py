"""The parts that everything above the vault works with."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from brain.locales import Translator
from brain.settings import SERVER_FILE, Settings
from brain.store import Store
from brain.store.bell import Bell
from brain.store.origin import Address, Channel
from brain.vault.layout import Vault
from brain.vault.open import open_vault_folder
from brain.vault.writer import Writer

PAIRED = "paired users"


@dataclass(frozen=True, eq=False)
class Home:
    settings: Settings
    store: Store
    vault: Vault
    i18n: Translator

    @classmethod
    def open(cls, settings: Settings, *, seed: bool = True) -> Self:
        """With `furnish`, an empty vault gets the starter layout."""
        store = Store.open(settings)
        vault = open_vault_folder(settings, store, seed=seed)
        return cls(settings, store, vault, Translator(store, settings.brain_lang))

    @property
    def owners(self) -> Sequence[int]:
        """The Telegram users who are let in."""
        return self.settings.allowed_user_ids or self.store.recall(PAIRED, ())

    @property
    def admin(self) -> Address:
        # A server always has a bot, but keeps its token from the units that do not call Telegram.
        has_bot = self.settings.telegram_bot_token or self.settings.settings_file == SERVER_FILE
        if has_bot and (admin := self.settings.admin or next(iter(self.owners), None)):
            return Address(Channel.TELEGRAM, admin)
        return Address(Channel.TERMINAL, 0)

    def writer(self, changeset: str, *, may_configure: bool = False) -> Writer:
        return Writer(self.vault, self.store, changeset, may_configure=may_configure)

    def bell(self, name: str) -> Bell:
        return Bell(self.store.socket_dir / name)

    def stamp(self, timestamp: float) -> str:
        return f"{self.local(timestamp):%Y-%m-%d %H:%M}"

    def local(self, timestamp: float) -> datetime:
        return datetime.fromtimestamp(timestamp, self.settings.tz)
