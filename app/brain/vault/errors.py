"""The error of a change to the vault that could not be made."""

from brain.errors import BrainError


class VaultError(BrainError):
    """The vault was left as it was, and the message says why."""
