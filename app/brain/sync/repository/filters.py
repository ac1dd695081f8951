"""Finds the git filters that a vault asks for, and refuses those that sync cannot run."""

import re
from collections.abc import Collection

from brain.errors import Translatable
from brain.sync import lfs
from brain.sync.git import SyncError


def filters_in(attributes: str) -> list[str]:
    return re.findall(r"^[^#\n]*\sfilter=(\S+)", attributes, re.MULTILINE)


def check_filters(names: Collection[str]) -> None:
    """Refuse filters that we cannot run. Git would send in the clear what they should encrypt."""
    if cipher := next((name for name in names if re.search("crypt|sops|agebox|^age$", name)), None):
        raise SyncError(
            Translatable(
                "The vault is encrypted with the git filter {cipher}, which sync cannot run. "
                "Use a private remote without it, or unset VAULT_GIT_REMOTE and use "
                "Syncthing.",
                cipher=cipher,
            )
        )
    if "lfs" in names and not lfs.is_installed():
        raise SyncError(Translatable("The vault uses Git LFS. Install git-lfs, and sync goes on."))
