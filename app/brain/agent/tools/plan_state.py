"""The plan behind /goal: a few steps, kept in the store so that it outlives a restart."""

from pydantic import BaseModel

from brain.errors import BrainError
from brain.store.facts import Fact


class Plan(BaseModel):
    goal: str
    steps: list[str]
    done: list[int] = []  # Counted from 1.
    is_outside: bool = False  # Outside text may have worded it.

    @property
    def next_step(self) -> int | None:
        return next((n for n in range(1, len(self.steps) + 1) if n not in self.done), None)

    def tick(self, step: int) -> str:
        """Mark a step done, and return a line of progress."""
        if not 1 <= step <= len(self.steps):
            raise BrainError(f"The steps are numbered from 1 to {len(self.steps)}.")
        self.done = sorted({*self.done, step})
        return f"✓ {len(self.done)}/{len(self.steps)} {self.steps[step - 1]}"

    def __str__(self) -> str:
        marks = {self.next_step: "▸"} | dict.fromkeys(self.done, "✓")
        lines = [f"{marks.get(n, '○')} {n}. {step}" for n, step in enumerate(self.steps, 1)]
        return "\n".join([f"**{self.goal}** ({len(self.done)}/{len(self.steps)})", *lines])


PLAN = Fact[Plan | None]("plan", None, personal=True)
