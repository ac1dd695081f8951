"""The tool that keeps the plan behind /goal."""

from brain.agent.tools.base import Confirmation, Tool, ToolContext, preview
from brain.agent.tools.plan_state import PLAN, Plan
from brain.agent.tools.policy import Effect
from brain.errors import BrainError
from brain.store.outbox import Outbox
from brain.text import one_line

MAX_STEPS, STEP_MAX_CHARS = 30, 300


class KeepPlan(Tool, frozen=True):
    """For /goal only: set the plan, tick step `done`, or read it."""

    name = "plan"
    returns_outside_text = False
    goal: str = ""
    steps: tuple[str, ...] = ()
    done: int = 0

    def effect(self, context: ToolContext) -> Effect:
        return Effect.RESCHEDULE if self.steps else Effect.ADD

    def question(self, context: ToolContext) -> str:
        steps = preview("\n".join([self.goal, *self.steps]).strip())
        return context.i18n.gettext("Make this plan:") + f"\n{steps}"

    def run(self, context: ToolContext) -> str:
        store = context.store
        if len(self.steps) > MAX_STEPS:
            raise BrainError(f"A plan has at most {MAX_STEPS} steps.")
        with store.transaction():
            plan, news = PLAN.get(store), ""
            if self.steps:
                plan = Plan(goal=_line(self.goal or self.steps[0]), steps=[*map(_line, self.steps)])
                plan.is_outside = bool(context.caller and context.caller.outside)
                news = str(plan)
            if plan is None:
                raise BrainError("There is no plan. Give a goal and its steps.")
            if plan.is_outside and not self.steps:
                context.show_outside_text()
            if self.done:
                news = "\n\n".join(filter(None, [news, plan.tick(self.done)]))
            PLAN.set(store, plan)
            if news and context.origin:
                Outbox(store).send(context.origin, news)
        return Confirmation(plan) if news else str(plan)


def _line(text: str) -> str:
    return one_line(text)[:STEP_MAX_CHARS]
