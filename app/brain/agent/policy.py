"""The gate's table: what each kind of call may do, by whose words led to it."""

from enum import Enum, auto

from brain.store.origin import Trust


class Act(Enum):
    READ = auto()  # Read or search the vault; use a skill.
    ADD = auto()  # Create a note or add to one; rework a note that this turn made.
    REPLACE = auto()  # Replace text; move or trash a note.
    REMEMBER = auto()  # Change MEMORY.md, goals or core cards; pin as core.
    CONFIGURE = auto()  # Change CLAUDE*.md, schema.json or .claude/.
    SEARCH_WEB = auto()
    FETCH_OWN_LINK = auto()  # An address that the owner sent.
    REACH_OUT = auto()  # The shell, other fetches, reads elsewhere, other MCP servers.
    FORBIDDEN = auto()  # Our secrets, or a write that would bypass the writer.


class Verdict(Enum):
    RUN = auto()
    ASK = auto()
    REFUSE = auto()


RUN, ASK, REFUSE = Verdict
_COLUMNS = (Trust.OWNER, Trust.OUTSIDE)
_TABLE = {
    Act.READ: (RUN, RUN),
    Act.ADD: (RUN, RUN),
    Act.REPLACE: (RUN, ASK),
    Act.REMEMBER: (RUN, ASK),
    Act.CONFIGURE: (ASK, REFUSE),
    Act.SEARCH_WEB: (RUN, ASK),
    Act.FETCH_OWN_LINK: (RUN, RUN),
    Act.REACH_OUT: (ASK, ASK),
    Act.FORBIDDEN: (REFUSE, REFUSE),
}


def verdict(act: Act, trust: Trust) -> Verdict:
    return _TABLE[act][_COLUMNS.index(trust)]
