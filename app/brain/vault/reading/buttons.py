"""Makes the buttons that open notes. A button names its note itself, so it outlives a restart."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from brain.locales import Translator
from brain.store.outbox import Button
from brain.text import clipped, encodable
from brain.vault.names import fold, name_of
from brain.vault.resolver import Resolver

# What is left of Telegram's 64 bytes after the longest verb and a page's number.
MAX_REFERENCE_BYTES = 48
DIGEST = "#"
MAX_BUTTONS, LABEL_MAX_CHARS, HALF_ROW_CHARS = 10, 40, 22
IMAGES = {".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"}
_ICONS = {".md": "📄", ".base": "📊", ".canvas": "📊"} | dict.fromkeys(IMAGES, "🖼")
_ICONS |= dict.fromkeys((".pdf", ".mp3", ".m4a", ".ogg", ".wav", ".mp4", ".mov", ".webm"), "📎")


def reference(target: str) -> str:
    """Return how a button names a path or a link's target: as it is, or by two digests."""
    fits = len(target.encode(errors="replace")) <= MAX_REFERENCE_BYTES
    if fits and target.isprintable() and target == target.strip().lstrip(DIGEST):
        return target
    return DIGEST + digest(name_of(target)) + digest(target.removesuffix(".md"))


def digest(text: str) -> str:
    return hashlib.blake2s(encodable(fold(text)).encode(), digest_size=6).hexdigest()


def icon(target: str) -> str:
    return _ICONS.get(PurePosixPath(target).suffix.lower(), "📄")


def open_buttons(targets: Iterable[str]) -> list[list[Button]]:
    """Return rows with a button for each path or link's target. Namesakes show their folder."""
    targets = list(dict.fromkeys(targets))
    names, rows = Counter(map(name_of, targets)), list[list[Button]]()
    for target in targets:
        label = clipped(name_of(target), LABEL_MAX_CHARS)
        if names[name_of(target)] > 1 and (folder := PurePosixPath(target).parent.name):
            label += f" · {clipped(folder, LABEL_MAX_CHARS)}"
        button = Button(encodable(f"{icon(target)} {label}"), f"open 1 {reference(target)}")
        pair = [*rows[-1], button] if rows else []
        if len(pair) == 2 and max(len(each.label) for each in pair) <= HALF_ROW_CHARS:
            rows[-1] = pair
        else:
            rows.append([button])
    return rows


def mentioned_buttons(
    i18n: Translator, markdown: str, paths: Sequence[str] = ()
) -> list[list[Button]]:
    """Return buttons for the notes that a message links to, and for these files."""
    targets = []
    if "[[" in markdown:
        from brain.vault.markdown.links import links_in

        resolver = Resolver(paths)
        # After a blank line, so that a rule at the start is not taken for properties.
        written = (link.target for link in links_in(f"\n{markdown}") if link.wiki)
        targets = [resolver.resolve(target, "") or target for target in written]
    targets = list(dict.fromkeys([*targets, *paths]))
    if (more := len(targets) - MAX_BUTTONS) <= 0:
        return open_buttons(targets)
    rest = Button(i18n.gettext("{count} more: /note NAME", count=more), "note")
    return [*open_buttons(targets[:MAX_BUTTONS]), [rest]]
