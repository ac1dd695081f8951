"""The words that the product itself says, in the owner's language."""

import gettext
import io
from functools import cache
from pathlib import Path

from brain.store import Store


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    source = Path(__file__).with_name(f"{language}.po")
    if not source.exists():
        return gettext.NullTranslations()
    import polib

    return gettext.GNUTranslations(io.BytesIO(polib.pofile(str(source)).to_binary()))


class Words:
    """Translates into BRAIN_LANG or, on `auto`, into the language that the owner last wrote in."""

    def __init__(self, store: Store, setting: str) -> None:
        self._store = store
        self._setting = setting

    @property
    def language(self) -> str:
        return self._store.recall("language", "en") if self._setting == "auto" else self._setting

    def gettext(self, text: str, **values: object) -> str:
        return catalogue(self.language).gettext(text).format(**values)

    def ngettext(self, one: str, many: str, count: int, **values: object) -> str:
        return catalogue(self.language).ngettext(one, many, count).format(count=count, **values)
