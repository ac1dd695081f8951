"""Translates what the product itself says into the owner's language."""

import gettext
import io
from functools import cache
from pathlib import Path

from brain.errors import BrainError, Translatable
from brain.locales.inventory import in_inventory_words
from brain.store import Store
from brain.store.facts import Fact

LANGUAGES = ("en", "ru", "tr", "uz")
# That in which the owner last wrote.
_LANGUAGE = Fact[str | None]("language", None, personal=True)


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    source = Path(__file__).with_name(f"{language}.po")
    if not source.exists():
        return gettext.NullTranslations()
    import polib

    return gettext.GNUTranslations(io.BytesIO(polib.pofile(str(source)).to_binary()))


class Translator:
    """Translates into BRAIN_LANG or, on `auto`, into the language that the owner last wrote in."""

    def __init__(self, store: Store, setting: str, is_server: bool = False) -> None:
        self._store, self.is_server = store, is_server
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
        is_auto = self._setting == "auto"
        return Translator(self._store, language, self.is_server) if is_auto else self

    def gettext(self, text: str, **values: object) -> str:
        # Before the values go in, since they may be the owner's words.
        return self.advice(catalogue(self.language).gettext(text)).format(**self._worded(values))

    def translate(self, message: object) -> str:
        """Return an error or a text in the owner's language if it is `Translatable`, else as is."""
        if not isinstance(text := str(message), Translatable):
            return text
        return catalogue(self.language).gettext(text.template).format(**self._worded(text.values))

    def _worded(self, values: dict[str, object]) -> dict[str, object]:
        return {
            name: self.translate(value) if isinstance(value, Translatable | BrainError) else value
            for name, value in values.items()
        }

    def advice(self, text: str) -> str:
        """Return a text of ours, such as an error's, with the names and commands that work here."""
        return in_inventory_words(text, self.gettext) if self.is_server else text

    def ngettext(self, one: str, many: str, count: int, **values: object) -> str:
        return catalogue(self.language).ngettext(one, many, count).format(count=count, **values)
