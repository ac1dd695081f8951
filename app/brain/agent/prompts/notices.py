"""Keeps what happened outside the conversation, such as an undo, for the agent's next turn."""

from brain.store import Store
from brain.store.facts import Fact

_NOTICES = Fact[list[str]]("chat:news", [], personal=True)


def add(store: Store, line: str) -> None:
    with store.transaction():
        _NOTICES.set(store, [*_NOTICES.get(store)[-4:], line[:500]])


def take(store: Store) -> list[str]:
    if lines := _NOTICES.get(store):
        _NOTICES.clear(store)
    return lines
