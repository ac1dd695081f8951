import ast
from pathlib import Path
from string import Formatter

import jinja2
import polib
import pytest

import brain
from brain.locales import LANGUAGES, Translator
from brain.locales.detection import guess_language

PACKAGE = brain.__path__[0]


def name_of(call):
    return getattr(call.func, "attr", getattr(call.func, "id", ""))


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_text_is_translated_with_its_placeholders(language):
    used = {
        call.args[0].value
        for file in Path(PACKAGE).rglob("*.py")
        for call in ast.walk(ast.parse(file.read_text()))
        if isinstance(call, ast.Call)
        and name_of(call) in ("gettext", "ngettext", "Translatable")
        and file != Path(PACKAGE, "locales/translator.py")
    }
    for file in Path(PACKAGE).glob("channels/web/templates/**/*.html"):
        calls = jinja2.Environment().parse(file.read_text()).find_all(jinja2.nodes.Call)
        used |= {c.args[0].value for c in calls if getattr(c.node, "name", "").endswith("gettext")}
    catalogue = polib.pofile(f"{PACKAGE}/locales/{language}.po")
    assert {entry.msgid for entry in catalogue.translated_entries()} == used
    for entry in catalogue:
        for translation in entry.msgstr_plural.values() or [entry.msgstr]:
            assert fields(translation) == fields(entry.msgid_plural or entry.msgid), entry.msgid


def test_russian_has_three_plurals(home):
    i18n = Translator(home.store, "ru")
    forms = [i18n.ngettext("{count} entry today", "{count} entries today", n) for n in (21, 3, 11)]
    assert [form.split()[-1] for form in forms] == ["запись", "записи", "записей"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Dana is in for the pilot, start moves to July", "en"),
        ("Who's going to Iraq with the dog's owner?", "en"),
        ("Созвон с Acme про roadmap в пятницу", "ru"),
        ("Yarın sabah Dana ile toplantı var", "tr"),
        ("Ertaga Dana bilan uchrashuv bo‘ladi", "uz"),
        ("Эртага Дана билан учрашув бўлади", "uz"),
        *((text, None) for text in ("ok", "Dana", "Işık", "/status", "https://the.is/of/the")),
    ],
)
def test_the_language_of_a_message(text, language):
    assert guess_language(text) == language


def test_auto_starts_from_the_client_and_then_follows_the_owner(home):
    home.i18n.start_from("tr-TR")
    assert home.i18n.language == "tr"
    home.i18n.follow("uz")
    home.i18n.start_from("ru")
    assert (home.i18n.language, Translator(home.store, "en").language) == ("uz", "en")
