"""What happened outside the conversation, kept until the agent's next turn."""

from brain.store import Store

_FACT = "chat:news"


def add(store: Store, line: str) -> None:
    with store.transaction():
        store.remember(_FACT, [*store.recall(_FACT, [])[-4:], line[:500]])


def take(store: Store) -> list[str]:
    lines: list[str] = store.recall(_FACT, [])
    if lines:
        store.remember(_FACT, None)
    return lines
