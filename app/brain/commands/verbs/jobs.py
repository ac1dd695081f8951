"""Lists reminders and jobs, with buttons. `/jobs pause 3` does what a button would."""

from brain.commands.base import Command, Reply
from brain.home import Home
from brain.schedule.describe import TITLE_MAX_CHARS
from brain.schedule.jobs import Jobs, JobState, StoredJob
from brain.schedule.task_times import Timed, timed_tasks
from brain.store.changesets import changeset_for
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.text import clipped, code
from brain.text.wikilinks import as_read
from brain.vault.errors import VaultAway
from brain.vault.journal import owner

PAGE = 10


def run(home: Home, request: Request) -> Reply:
    i18n, now, changeset = home.i18n, home.clock.now(), changeset_for("jobs", home.clock)
    verb, digits = (request.argument.lower() or "from 0").split()
    number = int(digits)
    jobs = Jobs(home.store, (changeset, owner(request.address)))
    if verb == "from":
        return _page(home, jobs, number)
    if (found := jobs.find(number)) is None:
        return Reply(i18n.gettext("There is no job {number} any more.", number=number))
    if not found.is_theirs:
        maker = home.owners.whose(found.job.asked_by if found.job else None)
        return Reply(i18n.gettext("Only {name} can change that.", name=maker.name))
    if verb == "remove":
        name = home.job_text.name(number, jobs.remove(number).job)
        undo = Button(i18n.gettext("Undo"), f"undo {changeset}")
        return Reply(i18n.gettext("🗑 Removed: {job}", job=name), [[undo]])
    if verb == "run":
        name = home.job_text.name(number, jobs.run_now(number, now).job)
        return Reply(i18n.gettext("Running now: {job}", job=name))
    stored = jobs.switch(number, JobState.PAUSED if verb == "pause" else JobState.ACTIVE, now)
    return Reply(home.job_text.line(stored), [_buttons(home, stored)])


def _page(home: Home, jobs: Jobs, skip: int) -> Reply:
    i18n, shown = home.i18n, home.task_finder.unsettled(jobs.soonest(PAGE, skip))
    lines = [home.job_text.line(stored, is_brief=True) for stored in shown]
    if not skip and (timed := reminding_tasks(home)):
        lines.append(
            i18n.gettext(
                "Tasks that will remind you: {count}. The next is {task}: {when}",
                count=len(timed),
                task=code(clipped(as_read(timed[0].task.title), TITLE_MAX_CHARS)),
                when=home.job_text.briefly(timed[0].at),
            )
        )
    more = jobs.count() - skip - PAGE
    if not lines and more <= 0:
        return Reply(i18n.gettext("Nothing is scheduled. Try “Remind me on Friday at 3pm to …”."))
    buttons = [_buttons(home, stored) for stored in shown if stored.is_theirs]
    if more > 0:
        label = i18n.gettext("Later ones ({count})", count=more)
        buttons.append([Button(label, f"jobs from {skip + PAGE}")])
    return Reply("\n\n".join(lines) or "…", buttons)


def reminding_tasks(home: Home) -> list[Timed]:
    try:
        return timed_tasks(home.index, home.clock.now())
    except VaultAway:  # The jobs can still be listed.
        return []


def _buttons(home: Home, stored: StoredJob) -> list[Button]:
    i18n, number = home.i18n, stored.id
    labels = {
        "pause": i18n.gettext("Pause {number}", number=number),
        "enable": i18n.gettext("Enable {number}", number=number),
        "run": i18n.gettext("Run {number}", number=number),
        "remove": i18n.gettext("Remove {number}", number=number),
    }
    del labels["enable" if stored.state is JobState.ACTIVE else "pause"]
    return [Button(label, f"jobs {verb} {number}") for verb, label in labels.items()]


COMMAND = Command(
    run,
    lambda i18n: i18n.gettext("Reminders and jobs"),
    takes=r"(from|remove|run|pause|enable) \d{1,9}",
    once="run .+",
)
