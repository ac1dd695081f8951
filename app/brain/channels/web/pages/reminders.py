"""Reminders and jobs, soonest first, and the tasks whose own time will remind."""

from starlette.responses import Response

from brain.channels.web.pages.common import Paging, render
from brain.channels.web.visit import Visit
from brain.commands.verbs.jobs import reminding_tasks
from brain.schedule.jobs import Jobs

PAGE_JOBS, PAGE_TASKS = 25, 15


def show(visit: Visit) -> Response:
    home, jobs = visit.home, Jobs(visit.home.store)
    paging, tasks = Paging.of(visit, PAGE_JOBS, jobs.count()), reminding_tasks(home)
    return render(
        visit,
        "reminders.html",
        jobs=home.task_finder.unsettled(jobs.soonest(paging.size, paging.skip)),
        facts=home.job_text.facts,
        paging=paging,
        tasks=tasks,
        task_paging=Paging.of(visit, PAGE_TASKS, len(tasks), "tasks"),
    )
