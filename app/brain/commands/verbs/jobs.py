"""Lists reminders and jobs, with buttons. `/jobs pause 3` does what a button would."""

import re
import time

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.schedule import wording
from brain.schedule.jobs import Jobs, State, Stored
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.vault.changesets import changeset_for

PAGE = 10


def run(home: Home, request: Request) -> Reply:
    words, now, changeset = home.words, time.time(), changeset_for("jobs")
    asked = re.fullmatch(r"(from|remove|run|pause|enable) ([0-9]{1,9})", request.argument)
    verb, number = (asked[1], int(asked[2])) if asked else ("from", 0)
    jobs = Jobs(home.store, changeset)
    if verb == "from":
        return _page(home, jobs, number)
    if jobs.find(number) is None:
        return Reply(words.gettext("There is no job {number} any more.", number=number))
    if verb == "remove":
        name = wording.name(home, number, jobs.remove(number).job)
        undo = Button(words.gettext("Undo"), f"undo {changeset}")
        return Reply(words.gettext("🗑 Removed: {job}", job=name), [[undo]])
    if verb == "run":
        name = wording.name(home, number, jobs.run_now(number, now).job)
        return Reply(words.gettext("Running now: {job}", job=name))
    stored = jobs.switch(number, State.PAUSED if verb == "pause" else State.ACTIVE, now)
    return Reply(wording.line(home, stored), [_buttons(home, stored)])


def _page(home: Home, jobs: Jobs, skip: int) -> Reply:
    words, shown = home.words, jobs.soonest(PAGE, skip)
    if not shown:
        return Reply(words.gettext("Nothing is scheduled. Try “Remind me on Friday at 3pm to …”."))
    buttons = [_buttons(home, stored) for stored in shown]
    if (more := jobs.count() - skip - PAGE) > 0:
        label = words.gettext("Later ones ({count})", count=more)
        buttons.append([Button(label, f"jobs from {skip + PAGE}")])
    return Reply("\n\n".join(wording.line(home, stored) for stored in shown), buttons)


def _buttons(home: Home, stored: Stored) -> list[Button]:
    words, number = home.words, stored.id
    labels = {
        "pause": words.gettext("Pause {number}", number=number),
        "enable": words.gettext("Enable {number}", number=number),
        "run": words.gettext("Run {number}", number=number),
        "remove": words.gettext("Remove {number}", number=number),
    }
    del labels["enable" if stored.state is State.ACTIVE else "pause"]
    return [Button(label, f"jobs {verb} {number}") for verb, label in labels.items()]


COMMAND = Command(run, lambda words: words.gettext("Reminders and jobs"))
