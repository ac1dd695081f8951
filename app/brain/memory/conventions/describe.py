"""Tells the owner how new cards are filed."""

from brain.locales import Translator
from brain.memory.conventions.card_types import NOTE, Conventions
from brain.memory.conventions.kinds import CardKind
from brain.memory.conventions.learning import TOP
from brain.memory.index.columns import listed
from brain.text import code, escaped
from brain.vault.names import name_of


def in_words(conventions: Conventions, i18n: Translator) -> str:
    titles = {
        CardKind.CONTACT: i18n.gettext("People"),
        CardKind.PROJECT: i18n.gettext("Projects"),
        CardKind.CRM: i18n.gettext("Clients and companies"),
        CardKind.MEETING: i18n.gettext("Meetings"),
        NOTE: i18n.gettext("Other notes"),
    }
    parts = [i18n.gettext("This is how I file in your vault:")]
    for name, card in conventions.types.items():
        lines = [f"**{titles.get(name) or escaped(name)}**"]
        if card.folder == TOP:
            lines.append("📁 " + i18n.gettext("at the top of the vault"))
        elif card.folder:
            lines.append(f"📁 {code(card.folder)}")
        for key, value in card.properties.items():
            lines.append("🏷 " + code(f"{key}: {', '.join(listed(value))}"))
        if card.template:
            lines.append(f"📄 {code(name_of(card.template))}")
        parts.append("\n".join(lines))
    ending = i18n.gettext(
        "If something is wrong, tell me: “People go in Contacts”. /ways shows this again."
    )
    return "\n\n".join([*parts, ending])
