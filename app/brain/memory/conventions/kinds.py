"""The words by which vaults name each kind of card, in English, Russian, Turkish and Uzbek."""

import re
from enum import StrEnum, auto

from brain.text.wikilinks import WIKILINK
from brain.vault.names import fold, name_of


class CardKind(StrEnum):
    """The values are the names of types in `schema.json`."""

    CONTACT = auto()
    PROJECT = auto()
    CRM = auto()
    MEETING = auto()


_WORDS = {
    CardKind.CONTACT: "people person persons contact contacts люди человек персона персоны контакт"
    " контакты kişi kişiler insanlar odam odamlar shaxslar kontaktlar",
    CardKind.PROJECT: "project projects проект проекты proje projeler loyiha loyihalar",
    CardKind.CRM: "crm client clients customer customers company companies organization"
    " organizations organisation organisations клиент клиенты компания компании müşteri müşteriler"
    " şirket şirketler mijoz mijozlar kompaniya kompaniyalar",
    CardKind.MEETING: "meeting meetings встреча встречи совещание совещания toplantı toplantılar"
    " uchrashuv uchrashuvlar majlis majlislar",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
# The properties that say what a note is.
KEYS = (
    *("type", "types", "category", "categories", "kind", "class", "fileclass", "is", "note-type"),
    *("note_type", "notetype", "тип", "категория", "категории", "tür", "kategori", "tur", "toifa"),
)
# Those of them that only group notes: a person may well be among the clients.
CATEGORY_KEYS = ("category", "categories", "категория", "категории", "kategori", "toifa")
# Folders for notes of no kind, the likeliest first.
NOTE_FOLDERS = (
    *("thoughts", "notes", "zettelkasten", "zettel", "заметки", "notlar", "qaydlar", "ideas"),
    *("идеи", "resources", "ресурсы", "kaynaklar"),
)
ARCHIVES = ("archive", "archives", "архив", "arşiv", "arxiv")
_FILLERS = {"template", "templates", "tpl", "t", "new", "my", "all", "note", "notes", "шаблон"}
_FILLERS |= {"şablon", "şablonu", "shablon"}


def plain(value: object) -> str:
    """Return a property's value as it is compared: `[[Categories/People|All]]` is `people`."""
    text = str(value).strip()
    if link := WIKILINK.fullmatch(text):
        text = name_of(link[2].partition("|")[0])
    return fold(text)


def bare(name: str) -> str:
    """Return a name without the numbers and signs that sort or adorn it."""
    return " ".join(re.findall(r"[^\W\d_]+", fold(name).replace("\u0307", "")))


def kind_of(name: str) -> CardKind | None:
    """Return the kind that a name stands for, as `02 - People` and `Meeting Template` do."""
    words = [word for word in bare(name).split() if word not in _FILLERS]
    return _KINDS.get(words[0]) if len(words) == 1 else None
