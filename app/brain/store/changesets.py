"""Names of changesets. A changeset is the changes that are shown and undone together."""

from datetime import UTC, datetime


def turn_changeset(turn: int) -> str:
    return f"turn:{turn}"


def changeset_for(work: str) -> str:
    """Return a new name, for changes that belong to no turn."""
    return f"{work}:{datetime.now(UTC):%Y%m%dT%H%M%S.%f}"
