"""What a job is, and the request that makes or changes one."""

from enum import StrEnum
from typing import Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from brain.errors import BrainError
from brain.owners import mentions
from brain.schedule.timing import Timing, zone_named
from brain.store.origin import Address
from brain.text import encodable
from brain.vault.layout import Vault

BUILT_INS = ("daily-note", "inbox", "links")
TEXT_MAX_CHARS, MAX_NOTES = 8000, 10


class JobKind(StrEnum):
    SAY = "say"  # A reminder, which needs no model.
    PROMPT = "prompt"
    BUILTIN = "builtin"


class TaskLink(BaseModel, frozen=True, defer_build=True):
    """The task in the vault that a reminder is about."""

    path: str
    reference: str  # See `task_finder.py`.
    is_its_time: bool = False  # The task's own time set it off, so another time replaces it.
    starts_at: float | None = None  # If this is only the warning before an appointment.


class Job(BaseModel, frozen=True, defer_build=True):
    kind: JobKind
    text: str
    timing: Timing
    context: str = ""
    notes: tuple[str, ...] = ()
    old_id: str = ""  # What it was called in the install that it was imported from.
    asked_by: Address | None = None  # None for a terminal, which may be closed by then.
    # What the owner said when the agent worded this job. None if they wrote or approved it.
    owner_words: str | None = None
    task: TaskLink | None = None
    person: str = ""  # With several people, the name of whom a reminder is for, or `EVERYONE`.

    @property
    def names(self) -> list[str]:
        """Of those whom it is for. If they are nobody's, it is for whoever asked."""
        is_tasks = self.task and self.task.is_its_time and not self.person
        return mentions(self.text) if is_tasks else [self.person]

    @property
    def instructions(self) -> str:
        return f"{self.text} {self.context}"

    @property
    def owner_text(self) -> str:
        """The words that say what it may look up on the web. The agent's own never do."""
        return self.instructions if self.owner_words is None else self.owner_words

    def once_at(self, at: float) -> Self:
        return self.model_copy(update={"timing": Timing(zone=self.timing.zone, at=at)})


class JobRequest(BaseModel, frozen=True, defer_build=True, coerce_numbers_to_str=True):
    """A new job or a change to one, as the tool and the shell take it. Empty means unchanged."""

    say: str = ""
    prompt: str = ""
    builtin: str = ""
    at: str = ""
    every: str = ""
    cron: str = ""
    start: str = ""
    until: str = ""
    tz: str = ""
    context: str = ""
    notes: tuple[str, ...] = ()

    def job(
        self,
        vault: Vault,
        zone: ZoneInfo,
        now: float,
        old: Job | None = None,
        origin: Address | None = None,
    ) -> Job:
        """Return the job that is asked for: a new one, or `old` with these changes."""
        tasks = [(kind, text) for kind in JobKind if (text := getattr(self, kind).strip())]
        if len(tasks) > 1 or not (tasks or old):
            raise BrainError("Say what to do, with exactly one of say, prompt and builtin.")
        kind, text = (old.kind, old.text) if old and not tasks else tasks[0]
        if kind is JobKind.BUILTIN and text not in BUILT_INS:
            raise BrainError(f"The built-in jobs are {', '.join(BUILT_INS)}.")
        if len(text) + len(self.context) > TEXT_MAX_CHARS or len(self.notes) > MAX_NOTES:
            raise BrainError(
                f"A job holds at most {TEXT_MAX_CHARS:,} characters and {MAX_NOTES} notes."
            )
        notes = tuple(vault.locate_note(encodable(note).strip("[]")) for note in self.notes)
        asked_by = origin if origin and origin.capabilities.is_persistent else None
        return Job(
            kind=kind,
            text=encodable(text),
            timing=self._timing(zone, now, old.timing if old else None),
            context=encodable(self.context.strip()) or (old.context if old else ""),
            notes=notes or (old.notes if old else ()),
            asked_by=old.asked_by if old else asked_by,
            old_id=old.old_id if old else "",
            owner_words=old.owner_words if old and not tasks else None,
            person=old.person if old and kind is JobKind.SAY else "",
            task=old.task if old and not tasks else None,
        )

    def _timing(self, default_zone: ZoneInfo, now: float, old: Timing | None) -> Timing:
        zone = zone_named(self.tz) if self.tz else old.zone if old else default_zone
        at, every, cron = self.at, self.every, self.cron
        is_kept = not (at or every or cron)
        if old and is_kept and not self.start:
            timing = old.model_copy(update={"zone": zone})
            if zone == old.zone and not self.until:
                return timing
        else:
            if old and is_kept:
                if not old.repeats:
                    raise BrainError("Only a job that repeats has a start.")
                every, cron = f"{old.days}d" if old.days else str(old.every or ""), old.cron or ""
            timing = Timing.parse(now, zone, at=at, every=every, cron=cron, start=self.start)
        if self.until:
            return timing.ending(now, self.until)
        return timing.ending_as(old, now) if old else timing
