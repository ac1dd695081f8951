"""The plan behind /goal: a few steps, kept in the store so that it outlives a restart."""

from typing import Self

from pydantic import BaseModel

from brain.errors import BrainError
from brain.store import Store

_FACT = "plan"


class Plan(BaseModel):
    goal: str
    steps: list[str]
    done: set[int] = set()  # Counted from 1.

    @classmethod
    def current(cls, store: Store) -> Self | None:
        stored = store.recall(_FACT)
        return cls.model_validate(stored) if stored else None

    @staticmethod
    def drop(store: Store) -> None:
        store.remember(_FACT, None)

    def save(self, store: Store) -> None:
        store.remember(_FACT, self.model_dump(mode="json"))

    @property
    def next_step(self) -> int | None:
        return next((n for n in range(1, len(self.steps) + 1) if n not in self.done), None)

    def tick(self, step: int) -> str:
        """Returns a line of progress."""
        if not 1 <= step <= len(self.steps):
            raise BrainError(f"The steps are numbered from 1 to {len(self.steps)}.")
        self.done.add(step)
        return f"✓ {len(self.done)}/{len(self.steps)} {self.steps[step - 1]}"

    def __str__(self) -> str:
        marks = {self.next_step: "▸"} | dict.fromkeys(self.done, "✓")
        lines = [f"{marks.get(n, '○')} {n}. {step}" for n, step in enumerate(self.steps, 1)]
        return "\n".join([f"**{self.goal}** ({len(self.done)}/{len(self.steps)})", *lines])
