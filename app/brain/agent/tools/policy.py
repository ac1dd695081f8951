"""The gate's table: whether a call runs, by its effect and by whose words the model has read.

The table in docs/security.md is made from this one, and each effect's value is its row's title.
"""

from enum import Enum, IntEnum, auto
from typing import NamedTuple

# A turn that replaces text in, moves or trashes more notes than this has the effect BULK.
MAX_NOTES_UNASKED = 10


class Effect(Enum):
    READ = "Read and search the vault and the workspace; use a skill or a subagent"
    ADD = "Create a note, add to one, or rework one that this turn made"
    GOAL_TASK = "Add a task to a goal or a core card"
    REMIND = "Set a plain reminder"
    OWN_TICK = "Tick a task, when words of your own came with the forward or file"
    TICK = "Tick a task otherwise"
    REPLACE = "Replace text; move a note"
    RESCHEDULE = "Change or remove an earlier reminder; make a plan"
    TRASH = "Trash a note"
    BULK = f"Replace text in, move or trash more than {MAX_NOTES_UNASKED} notes in one turn"
    REMEMBER = "Change `MEMORY.md`, the text of a goal, or a core card"
    CONFIGURE = "Change `CLAUDE*.md`, `schema.json` or `.claude/`"
    ACTIVATE = "Keep a remote image, a frame or plugin code live in a note"
    SCHEDULE = "Create or change a job that has a prompt"
    SCHEDULE_WEB = "Give a job more of the web than your message did"
    OWN_SEARCH = "Search the web in your own words"
    SEARCH_WEB = "Search the web in other words"
    KNOWN_ADDRESS = "Fetch an address that you gave, or that a search returned"
    REACH_OUT = "Fetch any other address; use the shell or another MCP server; read other files"
    WORKSPACE = "Write in the workspace"
    FORBIDDEN = "Write in the vault directly; read our secrets"


class Exposure(Enum):
    CLEAN = auto()  # The owner began the turn, and its conversation holds no known outside text.
    MIXED = auto()  # The owner began the turn, and its conversation holds some.
    OUTSIDE = auto()  # Outside text began the turn.


class TurnKind(Enum):
    CHAT = auto()
    JOB = auto()
    NIGHTLY = auto()


class Verdict(IntEnum):
    """What becomes of a call. The values are ordered, so the stricter of two is their `max`."""

    RUN = auto()
    ASK = auto()
    REFUSE = auto()


RUN, ASK, REFUSE = Verdict


class Row(NamedTuple):
    clean: Verdict
    mixed: Verdict
    outside: Verdict
    only_in_chat: bool = False  # A job and the nightly pass are refused it.


TABLE = {
    Effect.READ: Row(RUN, RUN, RUN),
    Effect.ADD: Row(RUN, RUN, RUN),
    Effect.GOAL_TASK: Row(RUN, RUN, RUN),
    Effect.REMIND: Row(RUN, RUN, RUN, only_in_chat=True),
    Effect.OWN_TICK: Row(RUN, RUN, RUN),
    Effect.TICK: Row(RUN, RUN, ASK),
    Effect.REPLACE: Row(RUN, RUN, ASK),
    Effect.RESCHEDULE: Row(RUN, RUN, ASK, only_in_chat=True),
    Effect.TRASH: Row(RUN, ASK, ASK),
    Effect.BULK: Row(ASK, ASK, ASK),
    Effect.REMEMBER: Row(RUN, ASK, ASK),
    Effect.CONFIGURE: Row(ASK, ASK, REFUSE, only_in_chat=True),
    Effect.ACTIVATE: Row(ASK, ASK, ASK),
    Effect.SCHEDULE: Row(RUN, ASK, ASK, only_in_chat=True),
    Effect.SCHEDULE_WEB: Row(ASK, ASK, ASK, only_in_chat=True),
    Effect.OWN_SEARCH: Row(RUN, RUN, ASK),
    Effect.SEARCH_WEB: Row(RUN, ASK, ASK),
    Effect.KNOWN_ADDRESS: Row(RUN, RUN, RUN),
    Effect.REACH_OUT: Row(ASK, ASK, ASK),
    Effect.WORKSPACE: Row(ASK, ASK, ASK),
    Effect.FORBIDDEN: Row(REFUSE, REFUSE, REFUSE),
}


def verdict(effect: Effect, exposure: Exposure, kind: TurnKind = TurnKind.CHAT) -> Verdict:
    row = TABLE[effect]
    if row.only_in_chat and kind is not TurnKind.CHAT:
        return REFUSE
    found = {Exposure.CLEAN: row.clean, Exposure.MIXED: row.mixed}.get(exposure, row.outside)
    # The nightly pass goes through every forward of the day, and none of them gets to ask.
    is_muted = kind is TurnKind.NIGHTLY and exposure is Exposure.OUTSIDE
    return REFUSE if is_muted and found is ASK else found
