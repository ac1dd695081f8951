"""The error of a change to the vault that could not be made."""

from brain.errors import BrainError


class VaultError(BrainError):
    """The vault was left as it was, and the message says why."""


class VaultAway(VaultError):
    """The vault is unmounted, renamed or gone. Work waits until it is back."""
