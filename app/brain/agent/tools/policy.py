"""The gate's table: what each kind of call may do, by whose words led to it."""

from enum import Enum, IntEnum, auto

from brain.store.origin import Trust


class Effect(Enum):
    READ = auto()  # Read or search the vault; use a skill.
    ADD = auto()  # Create a note or add to one; rework a note that this turn made.
    REMIND = auto()  # Set a plain reminder; rework one that this turn set.
    REPLACE = auto()  # Replace text; move or trash a note.
    REMEMBER = auto()  # Change MEMORY.md, goals or core cards; pin as core.
    CONFIGURE = auto()  # Change CLAUDE*.md, schema.json or .claude/.
    SCHEDULE = auto()  # Create a job that does work; change an earlier job or reminder.
    SEARCH_WEB = auto()
    OWN_LOOKUP = auto()  # A fetch or a web search that outside text cannot have worded.
    REACH_OUT = auto()  # The shell, other fetches, reads elsewhere, other MCP servers.
    FORBIDDEN = auto()  # Our secrets, or a write that would bypass the writer.


class TurnKind(Enum):
    CHAT = auto()
    JOB = auto()
    NIGHTLY = auto()


class Verdict(IntEnum):
    """Ordered, so that the stricter of two is their `max`."""

    RUN = auto()
    ASK = auto()
    REFUSE = auto()


RUN, ASK, REFUSE = Verdict
# The owner's words, outside content, and a job or the nightly pass.
_TABLE = {
    Effect.READ: (RUN, RUN, RUN),
    Effect.ADD: (RUN, RUN, RUN),
    Effect.REMIND: (RUN, RUN, REFUSE),
    Effect.REPLACE: (RUN, ASK, RUN),
    Effect.REMEMBER: (RUN, ASK, RUN),
    Effect.CONFIGURE: (ASK, REFUSE, REFUSE),
    Effect.SCHEDULE: (RUN, ASK, REFUSE),
    Effect.SEARCH_WEB: (RUN, ASK, RUN),
    Effect.OWN_LOOKUP: (RUN, RUN, RUN),
    Effect.REACH_OUT: (ASK, ASK, ASK),
    Effect.FORBIDDEN: (REFUSE, REFUSE, REFUSE),
}


def verdict(effect: Effect, trust: Trust, kind: TurnKind = TurnKind.CHAT) -> Verdict:
    owner, outside, job = _TABLE[effect]
    if kind is TurnKind.CHAT:
        return owner if trust is Trust.OWNER else outside
    if trust is Trust.OWNER:
        return job
    stricter = max(outside, job)
    return REFUSE if kind is TurnKind.NIGHTLY and stricter is ASK else stricter
