"""Names of changesets. A changeset is the changes that are shown and undone together.

Its name says nothing of who wrote them; the journal has the author of each change.
"""

from datetime import UTC

from brain.clock import Clock

# What the owner sent, and the notes of a new vault. Neither is a change to be undone.
CAPTURE, STARTER = "capture", "starter"
UNDO = "undo:"
# A sync that the owner asked for, and one that ran by itself. A plain undo passes over the second:
# it holds what they typed on another device, and they were shown no receipt for it.
SYNC, PULL = "sync", "pull"
IMPORT = "import"


def is_verbatim(changeset: str) -> bool:
    """Return whether a changeset, or the one that it undoes, brought files from elsewhere."""
    return changeset.replace(UNDO, "").partition(":")[0] in (SYNC, PULL, IMPORT)


def turn_changeset(turn: int) -> str:
    return f"turn:{turn}"


def turn_of(changeset: str) -> int | None:
    work, _, number = changeset.partition(":")
    return int(number) if work == "turn" else None


def changeset_for(work: str, clock: Clock) -> str:
    """Return a new name, for changes that belong to no turn."""
    return f"{work}:{clock.local().astimezone(UTC):%Y%m%dT%H%M%S.%f}"
