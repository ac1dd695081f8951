"""One back-off for every step that can fail."""

DELAYS = (1, 3, 10, 30, 60, 300, 900, 3600, 4 * 3600, 12 * 3600)
# At this failure the work is set aside: the owner is told, once, and the slow tries begin.
REPORT_AT = 3


def next_try(failures: int, now: float) -> float | None:
    """Return when to try again after this many failures, or None if only /retry should."""
    return now + DELAYS[failures - 1] if failures <= len(DELAYS) else None


def outage_delay(failures: int, longest: float = 300) -> float:
    """Return how many seconds to wait for a service that is down. This never gives up."""
    return min(DELAYS[min(failures, len(DELAYS)) - 1], longest)
