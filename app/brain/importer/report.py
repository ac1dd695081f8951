"""Collects what an import took, what it left, and what failed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from brain.errors import BrainError
from brain.importer.source import Source


@dataclass
class ImportReport:
    """One import and its report, which never holds a setting's value: it may be a secret."""

    source: Source
    apply: bool
    taken: list[str] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # Mend these, and import again.

    @contextmanager
    def catching(self, subject: str = "") -> Iterator[None]:
        """Record a failure as a fault, so that the rest of the import goes on."""
        lead = f"{subject}: " if subject else ""
        try:
            yield
        except BrainError as error:
            self.faults.append(f"{lead}{error}")
        except OSError as error:
            self.faults.append(f"{lead}{error.strerror} ({error.filename}).")
