"""The product's own texts in each language, and which of those the owner is spoken to in."""

from brain.locales.translator import LANGUAGES, Translator, catalogue

__all__ = ["LANGUAGES", "Translator", "catalogue"]
