"""Guesses which of our four languages a message is in. Libraries that know Uzbek are too large."""

import re

# Common words that belong to one of the languages alone, and letters that do.
_LATIN = {
    "en": r"\b(the|and|is|are|to|of|for|with|what|my|you|that|this|have|about|please|from|i)\b",
    "tr": r"[ğış]\w*|\b(ve|için|ile|değil|ben|çok|lütfen|bugün|merhaba|nedir|var|yok)\b|\wiyor",
    "uz": r"[og][ʻ‘’'`](?![smdt]\b|re\b|ll\b|ve\b|clock)[a-z]|q(?!u)[aeio]"
    r"|\b(va|uchun|bilan|emas|kerak|nima|bugun|ertaga|salom|iltimos|menga|rahmat)\b",
}


def guess_language(text: str) -> str | None:
    """Return the text's language, or None if it is unclear, as with a name or an "ok"."""
    text = re.sub(r"\S*[/@]\S*", "", text[:2000]).lower()
    cyrillic, latin = len(re.findall("[а-яёўқғҳ]", text)), len(re.findall("[a-z]", text))
    if cyrillic > max(latin / 2, 3):
        return "uz" if re.search("[ўқғҳ]", text) else "ru"
    scores = sorted((len(re.findall(marks, text)), code) for code, marks in _LATIN.items())
    (second, _), (best, language) = scores[-2:]
    return language if best >= second + 2 or (best > second and latin > 15 and not second) else None
