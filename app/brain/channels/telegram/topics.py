"""Remembers the topic of each recent message, so that its reply goes to the same one."""

from brain.channels.routing import Json
from brain.store import Store
from brain.store.facts import Fact

MAX_REMEMBERED = 1000
# For each chat, message id -> topic. A chat without topics stores nothing.
_TOPICS = Fact[dict[int, int]]("telegram:topics:{}", {})


class Topics:
    def __init__(self, store: Store) -> None:
        self._store = store

    def remember(self, chat: int, message: Json) -> None:
        if isinstance(topic := message.get("message_thread_id"), int):
            fact = _TOPICS.of(str(chat))
            known = fact.get(self._store) | {int(message["message_id"]): topic}
            fact.set(self._store, dict([*known.items()][-MAX_REMEMBERED:]))

    def of(self, chat: int, message_id: int | None) -> int | None:
        return _TOPICS.of(str(chat)).get(self._store).get(message_id or 0)
