"""Remembers where the vault and the remote last agreed, which shows when history is rewritten."""

import hashlib
import re

from brain.errors import Translatable
from brain.store import Store
from brain.store.facts import Fact
from brain.sync.git import SyncError
from brain.sync.remote import Remote
from brain.sync.repository import Repository
from brain.sync.status import STATUS

# For each remote: the commit at which each local branch was last in sync, the newest last.
_TIPS = Fact[dict[str, str]]("sync:tips:{}", {})


class History:
    def __init__(self, store: Store, url: str) -> None:
        # A new token in the address makes no other remote of it.
        address = re.sub(r"(?<=://)[^/]*@", "", url)
        self._store, self._fact = store, _TIPS.of(hashlib.sha256(address.encode()).hexdigest()[:12])

    @property
    def tips(self) -> dict[str, str]:
        return self._fact.get(self._store)

    def record(self, branch: str, tip: str | None) -> None:
        tips = self.tips
        if tips.pop(branch, None) != tip:
            self._fact.set(self._store, tips | {branch: tip} if tip else tips)

    def record_upgraded(self, repository: Repository) -> None:
        """Start the record for an install whose last sync, by a version without one, succeeded."""
        status = STATUS.get(self._store)
        if status and not status.error and repository.head and not _TIPS.members(self._store):
            self.record(repository.branch, repository.newest_synced())

    def check_branch(self, repository: Repository, remote: Remote) -> None:
        """Refuse to send a side branch of the vault's to a branch of another name."""
        tips = self.tips
        if repository.branch in tips or not (others := repository.other_branches()):
            return
        if not remote.tip() or remote.branch == repository.branch:
            return
        if usual := next((name for name in (remote.branch, *tips) if name in others), None):
            raise SyncError(
                Translatable(
                    "The vault is on the branch {branch}, which the remote does not have. Run "
                    "`git switch {usual}` in it, or push the branch yourself.",
                    branch=repository.branch,
                    usual=usual,
                )
            )

    def dropped(self, repository: Repository, tip: str | None) -> str | None:
        """Return the newest commit of ours that the remote had and has no more, if there is one."""
        last, head = self.tips.get(repository.branch), repository.head
        if not last or not head or last == tip:
            return None
        if not repository.holds(last):
            # Our repository was made anew, and the remote could not supply that commit.
            return head if tip and not repository.merge_base(head, tip) else None
        # The owner may have taken it out of our history too.
        shared = repository.merge_base(head, last)
        return None if tip and shared and repository.merge_base(shared, tip) == shared else shared
