"""Shows the plan that /goal made, or moves it on."""

import time

from brain.agent.tools.plan_state import Plan
from brain.capture import intake
from brain.capture.daily_writer import write_entries
from brain.capture.message import Message
from brain.commands.base import Command, Reply
from brain.home import Home
from brain.store.outbox import Button
from brain.store.requests import Request


def run(home: Home, request: Request) -> Reply:
    i18n, store = home.i18n, home.store
    with store.transaction():
        if not (plan := Plan.current(store)):
            return Reply(i18n.gettext("There is no plan. Make one with /goal and what you want."))
        match request.argument.lower().split():
            case []:
                pass
            case ["done"]:
                plan.tick(plan.next_step or 1)
            case ["done", step] if step.isdecimal() and len(step) < 9:
                plan.tick(int(step))
            case ["drop"]:
                Plan.drop(store)
                return Reply(i18n.gettext("The plan is dropped."), spent=True)
            case ["next"]:
                pass
            case _:
                return Reply(i18n.gettext("Use /plan, /plan next, /plan done N or /plan drop."))
        plan.save(store)
    if request.argument.lower() == "next" and plan.next_step:
        _carry_on(home, request)
        return Reply(spent=True)
    buttons = [Button(i18n.gettext("Carry on"), "plan next")] if plan.next_step else []
    return Reply(str(plan), [[*buttons, Button(i18n.gettext("Drop"), "plan drop")]])


def _carry_on(home: Home, request: Request) -> None:
    to, about = request.origin, request.message_id or 0
    message = Message(origin=to, id=about, sent_at=time.time(), kind="text", text="/goal")
    intake.accept(home, f"plan:{request.id}", message)
    write_entries(home)


COMMAND = Command(run, lambda i18n: i18n.gettext("Show the plan, or move it on"))
