"""Turns bytes that name no encoding into text."""


def decoded(content: bytes) -> str | None:
    """Return the text that a person saved, or None if these bytes are not text."""
    import chardet  # Slow to import.

    encoding = chardet.detect(
        content, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True
    )["encoding"]
    return encoding and content.decode(encoding, errors="replace")
