"""Shows the owner how two notes differ, briefly enough for a phone."""

from collections.abc import Mapping
from itertools import zip_longest

from brain.locales import Translator
from brain.text import clipped, code, code_block
from brain.vault.markdown import frontmatter

MAX_LINES, LINE_MAX_CHARS, CONTEXT_CHARS = 8, 140, 30
PREVIEW_LINES = 3


def describe_difference(i18n: Translator, texts: Mapping[str, str]) -> str:
    """Return, as Markdown, the lines that only one of two notes has. `texts` is by path."""
    first, second = (dict.fromkeys(_lines(text)) for text in texts.values())
    only = [line for line in first if line not in second], [x for x in second if x not in first]
    if not any(only):
        body = frontmatter.split(next(iter(texts.values())))[1]
        start = [clipped(line, LINE_MAX_CHARS) for line in (_lines(body) or first)][:PREVIEW_LINES]
        intro = i18n.gettext("Every line is in both. They begin:")
        return "\n".join([intro, code_block("\n".join(start))])
    parts = []
    for path, own, others in zip(texts, only, reversed(only), strict=True):
        if not own:
            continue
        beside = zip_longest(own[:MAX_LINES], others[: len(own[:MAX_LINES])], fillvalue="")
        parts.append(i18n.gettext("Only in {note}:", note=code(path)))
        parts.append(code_block("\n".join(_excerpt(line, other) for line, other in beside)))
        if (more := len(own) - MAX_LINES) > 0:
            parts.append(i18n.ngettext("… and {count} more line", "… and {count} more lines", more))
    return "\n".join(parts)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip() not in ("", "---")]


def _excerpt(line: str, other: str) -> str:
    """Cut a long line to the place where it first differs from the other note's."""
    differing = (n for n, (a, b) in enumerate(zip_longest(line, other)) if a != b)
    start = next(differing) - CONTEXT_CHARS
    is_far = len(line) > LINE_MAX_CHARS and start > 0
    return clipped(f"…{line[start:]}" if is_far else line, LINE_MAX_CHARS)
