from datetime import UTC, datetime


def changeset_for(work: str) -> str:
    """A new name, for changes that belong to no turn."""
    return f"{work}:{datetime.now(UTC):%Y%m%dT%H%M%S.%f}"
