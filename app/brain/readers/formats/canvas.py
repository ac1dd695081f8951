"""Reads an Obsidian canvas: the text of its cards, its labels, and what it shows."""

import json

from brain.readers.formats import FileText, Source

_WORDED = ("text", "label", "file", "url")


def read(source: Source) -> FileText:
    canvas = json.loads(source.text.strip() or "{}")
    parts = [*canvas.get("nodes", []), *canvas.get("edges", [])]
    texts = (part[key] for part in parts for key in _WORDED if key in part)
    return FileText.unpaged("\n\n".join(texts))
