"""Shows the plan that /goal made, or moves it on."""

from brain.agent.tools.plan_state import PLAN
from brain.capture.message import Message
from brain.commands.base import Command, Group, Reply
from brain.home import Home
from brain.store.outbox import Button
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    i18n, store = home.i18n, home.store
    with store.transaction():
        if not (plan := PLAN.get(store)):
            return Reply(i18n.gettext("There is no plan. Make one with /goal and what you want."))
        match request.argument.lower().split():
            case ["done"]:
                plan.tick(plan.next_step or 1)
            case ["done", step]:
                plan.tick(int(step))
            case ["drop"]:
                PLAN.clear(store)
                return Reply(i18n.gettext("The plan is dropped."), spent=True)
        PLAN.set(store, plan)
    if request.argument.lower() == "next" and plan.next_step:
        _carry_on(home, request)
        return Reply(spent=True)
    buttons = [Button(i18n.gettext("Carry on"), "plan next")] if plan.next_step else []
    return Reply(str(plan), [[*buttons, Button(i18n.gettext("Drop"), "plan drop")]])


def _carry_on(home: Home, request: Request) -> None:
    to, about = request.address, request.message_id or 0
    message = Message(origin=to, id=about, sent_at=home.clock.now(), kind="text", text="/goal")
    home.intake.accept(f"plan:{request.id}", message)
    home.daily_writer.write()


COMMAND = Command(
    run,
    lambda i18n: i18n.gettext("Show the plan, or move it on"),
    takes=r"next|drop|done(\s+\d{1,8})?",
    once="done",
    group=Group.PROJECTS,
)
