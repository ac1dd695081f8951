"""What the units share: `state.db`, and bells to say that it has changed."""

from brain.store.database import Store

__all__ = ["Store"]
