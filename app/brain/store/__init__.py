"""`state.db`, which the units share, and the bells that say when it has changed.

Each table has one module that owns it, here or beside its subject. No other module names it in SQL.
"""

from brain.store.bell import Bell
from brain.store.database import Store

__all__ = ["Bell", "Store"]
