"""The jobs that need no model."""

import logging
import os
import re
import time
from collections.abc import Callable, Sequence

from brain.errors import BrainError
from brain.home import Home
from brain.memory.graph import Graph
from brain.routines import outcomes
from brain.schedule.runs import Run, Runs, RunState
from brain.text import code

MAX_LINES = 20
_INBOX = re.compile(r"[\W\d_]*(inbox|входящие|gelen kutusu|kiruvchi)\W*", re.IGNORECASE)
log = logging.getLogger(__name__)


def carry_out(home: Home, run: Run) -> None:
    if run.stage is RunState.RUNNING:
        # The process that began it was ended, by its time limit or otherwise.
        outcomes.failed(home, run, home.i18n.gettext("It was cut short."))
        return
    Runs(home.store).begin(run)
    try:
        reply = _JOBS[run.job.text](home, run)
    except BrainError as error:
        outcomes.failed(home, run, str(error))
    except Exception:
        log.exception("job %s failed", run.job_id)
        outcomes.failed(home, run, home.i18n.gettext("That did not work. The log says why."))
    else:
        outcomes.succeeded(home, run, reply)


def _daily_note(home: Home, run: Run) -> str:
    now, writer = home.local(time.time()), home.writer("capture")
    path = home.vault.daily_note(now.date())
    with writer.lock():
        if home.vault.read_bytes(path) is None:
            writer.create(path, home.vault.new_daily_note(path, now.time()))
    return ""


def _inbox(home: Home, run: Run) -> str:
    root = home.vault.root
    folders = [f for f in root.iterdir() if _INBOX.fullmatch(f.name) and f.is_dir()]
    if not folders:
        raise BrainError(home.i18n.gettext("The vault has no folder named Inbox."))
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    paths = [file.relative_to(root).as_posix() for file in sorted(files, key=os.path.getmtime)]
    lines = [code(path) for path in paths if "/." not in f"/{path}"]
    heading = home.i18n.ngettext(
        "{count} item is in the Inbox:", "{count} items are in the Inbox, oldest first:", len(lines)
    )
    return _listing(heading, lines)


def _links(home: Home, run: Run) -> str:
    lines = [f"{code(path)} → {code(target)}" for path, target in Graph.of(home).broken_links]
    heading = home.i18n.ngettext("{count} link is broken:", "{count} links are broken:", len(lines))
    return _listing(heading, lines)


def _listing(heading: str, lines: Sequence[str]) -> str:
    """Empty, and so not sent, when there is nothing to list."""
    shown = [*lines[:MAX_LINES], *["…"] * (len(lines) > MAX_LINES)]
    return "\n".join([heading, *(f"- {line}" for line in shown)]) if lines else ""


_JOBS: dict[str, Callable[[Home, Run], str]] = {
    "daily-note": _daily_note,
    "inbox": _inbox,
    "links": _links,
}
