"""Translates what the product itself says into the owner's language."""

import gettext
import io
from functools import cache
from pathlib import Path

from brain.store import Store
from brain.store.facts import Fact

LANGUAGES = ("en", "ru", "tr", "uz")
_LANGUAGE = Fact[str | None]("language", None)  # That in which the owner last wrote.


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
        return _LANGUAGE.get(self._store) or "en" if self._setting == "auto" else self._setting

    def known_language(self) -> str | None:
        """Return the owner's language, or None while English is only our default."""
        return _LANGUAGE.get(self._store) if self._setting == "auto" else self._setting

    def follow(self, language: str | None) -> None:
        """Switch to the language in which the owner has just written."""
        if language and language != _LANGUAGE.get(self._store):
            _LANGUAGE.set(self._store, language)

    def start_from(self, locale: str) -> None:
        """Follow the locale of the owner's client or terminal, until they have written."""
        if locale[:2] in LANGUAGES and not _LANGUAGE.get(self._store):
            self.follow(locale[:2])

    def for_client(self, language: str) -> "Translator":
        """Return a translator into a client's language, unless BRAIN_LANG names one."""
        return Translator(self._store, language) if self._setting == "auto" else self

    def gettext(self, text: str, **values: object) -> str:
        return catalogue(self.language).gettext(text).format(**values)

    def ngettext(self, one: str, many: str, count: int, **values: object) -> str:
        return catalogue(self.language).ngettext(one, many, count).format(count=count, **values)
