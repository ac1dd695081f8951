"""Core cards: pinned with `tier: core`, and part of every conversation."""

from brain.home import Home
from brain.vault.frontmatter import readable_properties


def is_core(note: str) -> bool:
    return str(readable_properties(note).get("tier")).strip().lower() == "core"


def core_cards(home: Home) -> list[str]:
    root = home.vault.root
    paths = (file.relative_to(root).as_posix() for file in root.rglob("*.md"))
    visible = (path for path in paths if "/." not in f"/{path}")
    return sorted(path for path in visible if "core" in (n := home.vault.peek(path)) and is_core(n))
