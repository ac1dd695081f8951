"""What a new session is told: who it is, how to file, and what it must already know."""

from collections.abc import Iterator

from brain.agent.claude.launch import PLUGIN
from brain.errors import SetupError
from brain.memory.core_cards import core_cards
from brain.memory.index.database import Index
from brain.store.turns import Turns
from brain.text import shorten
from brain.vault.errors import VaultError
from brain.vault.layout import MEMORY, WEEKLY_GOALS, Vault
from brain.vault.markdown import frontmatter
from brain.vault.schema import Schema

PERSONA = (PLUGIN.with_name("persona.md"), PLUGIN / "skills/filing/SKILL.md")
# In characters. Everything here is paid for again with each request.
MEMORY_MAX_CHARS, NOTE_MAX_CHARS, CORE_MAX_CHARS, EXCHANGE_MAX_CHARS = 8000, 2000, 8000, 300
MAX_EXCHANGES = 5
MAX_FOLDERS = 30


def persona() -> str:
    """Return the persona and the filing skill, which replace Claude Code's coding prompt."""
    texts = [frontmatter.split(f.read_text("utf-8"))[1] if f.is_file() else "" for f in PERSONA]
    for file, text in zip(PERSONA, texts, strict=True):
        if not text.strip():
            raise SetupError(f"The persona is missing: {file}. Install Second Brain again.")
    return "\n".join(texts)


def brief(index: Index, turns: Turns) -> str:
    """Return what a new session must already know of the vault and of the last exchanges."""
    vault = index.vault
    standing = [_note(vault, MEMORY, MEMORY_MAX_CHARS), _note(vault, WEEKLY_GOALS, NOTE_MAX_CHARS)]
    sections = {
        "This vault": _layout(vault),
        "Standing notes, as they were when this session began": "\n".join(
            filter(None, [*standing, *_core(index)])
        ),
        "Hand-off: the latest exchanges, already dealt with": _hand_off(turns),
    }
    return "".join(f"\n# {title}\n\n{text}\n" for title, text in sections.items() if text)


def _layout(vault: Vault) -> str:
    folders = sorted(f.name for f in vault.root.iterdir() if f.is_dir() and f.name[0] != ".")
    place = f"It is at {vault.root}. Top folders: {', '.join(folders[:MAX_FOLDERS])}."
    lines = [f"{place} {vault.settings.in_words()} Card types:"]
    try:
        types = Schema.of(vault).types
    except VaultError as error:
        return f"{lines[0]} unknown. Tell the owner: {error}"
    for name, card in types.items():
        facts = {"folder": card.folder, "needs": ", ".join(card.required)}
        facts["status"] = "|".join(card.status)
        details = "; ".join(f"{label}: {value}" for label, value in facts.items() if value)
        lines.append(f"- {name}: {card.description} ({details})")
    return "\n".join(lines)


def _note(vault: Vault, path: str, room: int) -> str:
    text = vault.peek(path).strip()
    return text and f'<note path="{path}">\n{shorten(text, room)}\n</note>'


def _core(index: Index) -> Iterator[str]:
    room = CORE_MAX_CHARS
    for path in core_cards(index):
        if path not in (MEMORY, WEEKLY_GOALS) and room > -NOTE_MAX_CHARS:
            card = _note(index.vault, path, NOTE_MAX_CHARS) if room > 0 else f"Also core: {path}"
            room -= len(card)
            yield card


def _hand_off(turns: Turns) -> str:
    """Return the latest exchanges from our own records, which costs no request."""
    return "\n".join(
        f"{speaker}: {shorten(' '.join(text.split()), EXCHANGE_MAX_CHARS)}"
        for turn in turns.hand_off(MAX_EXCHANGES)
        for speaker, text in (("Owner", turn.prompt), ("You", turn.reply or ""))
    )
