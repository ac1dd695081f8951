"""Handles the Remove button of /household. It asks once more before it shuts a person out."""

from brain.commands.base import Command, Reply, stale_button
from brain.home import Home
from brain.owners import Person
from brain.schedule.job import JobKind
from brain.schedule.jobs import Jobs, JobState
from brain.store.outbox import Button
from brain.store.requests import Request
from brain.text import escaped


def run(home: Home, request: Request) -> Reply:
    i18n, owners = home.i18n, home.owners
    number, _, is_sure = request.argument.partition(" ")
    person = next((each for each in owners.people[1:] if each.id == int(number)), None)
    if not person or not owners.whose(request.address).is_admin:
        return stale_button(i18n)
    name = escaped(person.name)
    if is_sure:
        text = i18n.gettext("{name} is no longer let in. /invite lets them back.", name=name)
        with home.store.transaction():
            owners.remove(person)
            if _pause_prompts(home, person):
                text += " " + i18n.gettext("I have paused the jobs that they gave me: see /jobs.")
        return Reply(text, in_place=True)
    text = i18n.gettext(
        "Shut {name} out? Their notes stay, and you get their reminders.", name=name
    )
    remove = Button(i18n.gettext("Remove {name}", name=person.name), f"dismiss {number} sure")
    return Reply(text, [[remove, Button(i18n.gettext("Back"), "household")]], in_place=True)


def _pause_prompts(home: Home, person: Person) -> bool:
    """Pause their jobs that have a prompt, which would now run with the admin's rights."""
    jobs, has_any = Jobs(home.store), False
    for stored in jobs.soonest():
        job = stored.job
        if job and job.kind is JobKind.PROMPT and job.asked_by and person.has(job.asked_by):
            jobs.switch(stored.id, JobState.PAUSED, home.clock.now())
            has_any = True
    return has_any


COMMAND = Command(run, button_only=True, takes=r"\d{1,19}( sure)?")
