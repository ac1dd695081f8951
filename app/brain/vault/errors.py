"""The error of a change to the vault that could not be made."""

from brain.errors import BrainError, Translatable, os_reason


class VaultError(BrainError):
    """The vault was left as it was, and the message says why."""


class VaultAway(VaultError):
    """The vault is unmounted, renamed or gone. Work waits until it is back."""


def cannot_write(error: OSError) -> VaultError:
    return VaultError(Translatable("Cannot write to the vault: {reason}.", reason=os_reason(error)))


class InvalidFrontmatter(VaultError):
    """A note's properties cannot be read, or cannot be changed safely."""
