"""Shortens text, and shows that it was cut."""


def shorten(text: str, max_chars: int) -> str:
    """Cut text for the model, saying that it was cut."""
    return text if len(text) <= max_chars else f"{text[:max_chars]}… (cut short)"


def clipped(text: str, max_chars: int) -> str:
    """Cut text to one short line for the owner."""
    return cut(one_line(text), max_chars)


def cut(text: str, max_chars: int) -> str:
    """Cut text for the owner, and keep its lines."""
    return text if len(text) <= max_chars else f"{text[:max_chars]}…"


def one_line(text: str) -> str:
    return " ".join(text.split())
