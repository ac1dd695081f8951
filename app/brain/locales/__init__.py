"""The words that the product itself says, in the owner's language."""

import gettext
import io
from functools import cache
from pathlib import Path

from brain.store import Store

LANGUAGES = ("en", "ru", "tr", "uz")


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    source = Path(__file__).with_name(f"{language}.po")
    if not source.exists():
        return gettext.NullTranslations()
    import polib

    return gettext.GNUTranslations(io.BytesIO(polib.pofile(str(source)).to_binary()))


class Translator:
    """Translates into BRAIN_LANG or, on `auto`, into the language that the owner last wrote in."""

    def __init__(self, store: Store, setting: str) -> None:
        self._store = store
        self._setting = setting

    @property
    def language(self) -> str:
        return self._store.recall("language", "en") if self._setting == "auto" else self._setting

    def follow(self, language: str | None) -> None:
        """The owner has just written in this language."""
        if language and language != self._store.recall("language"):
            self._store.remember("language", language)

    def start_from(self, locale: str) -> None:
        """Until the owner has written anything, their client's or terminal's locale decides."""
        if locale[:2] in LANGUAGES and not self._store.recall("language"):
            self.follow(locale[:2])

    def for_client(self, language: str) -> "Translator":
        return Translator(self._store, language) if self._setting == "auto" else self

    def gettext(self, text: str, **values: object) -> str:
        return catalogue(self.language).gettext(text).format(**values)

    def ngettext(self, one: str, many: str, count: int, **values: object) -> str:
        return catalogue(self.language).ngettext(one, many, count).format(count=count, **values)
