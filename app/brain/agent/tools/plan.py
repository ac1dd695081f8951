from brain.agent.plan import Plan
from brain.agent.policy import Act
from brain.agent.tools.base import Desk, Tool
from brain.errors import BrainError
from brain.store import outbox

MOST_STEPS, STEP_ROOM = 30, 300


class KeepPlan(Tool, frozen=True):
    """For /goal only: set the plan, tick step `done`, or read it."""

    name = "plan"
    goal: str = ""
    steps: tuple[str, ...] = ()
    done: int = 0

    def act(self, desk: Desk) -> Act:
        # A plan is carried out later, with the owner's trust.
        return Act.SCHEDULE if self.steps else Act.ADD

    def run(self, desk: Desk) -> str:
        store = desk.home.store
        if len(self.steps) > MOST_STEPS:
            raise BrainError(f"A plan has at most {MOST_STEPS} steps.")
        with store.transaction():
            plan, news = Plan.current(store), ""
            if self.steps:
                plan = Plan(goal=_line(self.goal or self.steps[0]), steps=[*map(_line, self.steps)])
                news = str(plan)
            if plan is None:
                raise BrainError("There is no plan. Give a goal and its steps.")
            if self.done:
                news = "\n\n".join(filter(None, [news, plan.tick(self.done)]))
            plan.save(store)
            if news and desk.origin:
                outbox.send(store, desk.origin, news)
        return str(plan)


def _line(text: str) -> str:
    return " ".join(text.split())[:STEP_ROOM]
