"""Reads the history in the vault's own `.git`, and adds commits to its branch."""

import os
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from brain.errors import Translatable
from brain.sync.git import EMAIL, Git, SyncError
from brain.sync.repository.staging import FILE_MODES, Difference, Staging

BRANCH = "main"
STALE_LOCK_SECONDS = 600
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class Repository:
    def __init__(self, root: Path, folder: Path, pulse: Callable[[], None]) -> None:
        """Open the repository, or make it. `folder` is ours, and the caller has locked it."""
        self.root = root
        # Naming it keeps git from finding a repository that the vault is only a folder of.
        self._vault_git = Git(root, {"GIT_DIR": str(root / ".git")}, pulse=pulse)
        if not (root / ".git").is_file() and not (root / ".git/HEAD").exists():
            self._vault_git("init", "--quiet", "--template=", f"--initial-branch={BRANCH}")
        places = ("--path-format=absolute", "--git-dir", "--git-common-dir")
        self._git_dir, self._common = map(Path, self._vault_git("rev-parse", *places).split("\n"))
        self._check_usable()
        self.staging = Staging(root, folder / "git", self._common, pulse)
        self.git = self.staging.git
        self.branch = self._branch()
        self.head = self._vault_git.ask("rev-parse", "--quiet", "--verify", "HEAD")
        self.staging.set_head(self.head)
        self.staging.reset(self.head)

    def commit(self, parents: Sequence[str | None], message: str) -> str:
        """Commit the index, on no branch yet. If it equals the only parent, return that."""
        tree = self.git("write-tree")
        kept = [parent for parent in parents if parent]
        if len(kept) > 1:
            kept = sorted(self.git("merge-base", "--independent", *kept).split(), key=kept.index)
        if len(kept) == 1 and self.git("rev-parse", f"{kept[0]}^{{tree}}") == tree:
            return kept[0]
        return self.git("commit-tree", tree, "-m", message, *(f"-p{parent}" for parent in kept))

    def advance(self, commit: str) -> None:
        """Move the branch to a commit of the index, unless somebody else has moved it."""
        if commit != self.head:
            self._move_branch(commit)
        # So that the owner's own `git status` is clean.
        shutil.copy2(self.staging.index, self._git_dir / "index.brain")
        os.replace(self._git_dir / "index.brain", self._git_dir / "index")

    def _move_branch(self, commit: str) -> None:
        for lock in (self._git_dir / "HEAD.lock", self._common / f"refs/heads/{self.branch}.lock"):
            with suppress(FileNotFoundError):
                if time.time() - lock.stat().st_mtime > STALE_LOCK_SECONDS:
                    lock.unlink()
        self._vault_git("update-ref", "-m", "sync", "HEAD", commit, self.head or "")
        self.head = commit
        self.staging.set_head(commit)

    def differences(self, old: str | None, new: str | None) -> list[Difference]:
        old, new = (each or self.git("hash-object", "-t", "tree", "--stdin") for each in (old, new))
        fields = iter(self.git("diff-tree", "-r", "-z", "-M", "-l2000", old, new).split("\0")[:-1])
        found = []
        for summary in fields:
            old_mode, mode, old_id, new_id, kind = summary[1:].split()
            old_path = next(fields)
            found.append(
                Difference(
                    old_path,
                    next(fields) if kind[0] == "R" else old_path,
                    old_id if old_mode in FILE_MODES else None,
                    new_id if mode in FILE_MODES else None,
                    f"{mode} {new_id}",
                )
            )
        return found

    def files(self, commit: str) -> list[str]:
        return self.git("ls-tree", "-r", "-z", "--name-only", commit).split("\0")[:-1]

    def has(self, commit: str) -> bool:
        """Return whether the commit is in the head's history."""
        return self.merge_base(self.head, commit) == commit

    def holds(self, commit: str) -> bool:
        """Return whether the commit is stored here, in whatever history."""
        return commit == self.head or self.git.ask("cat-file", "-e", commit) is not None

    def merge_base(self, one: str | None, other: str) -> str | None:
        return one if one in (None, other) else self.git.ask("merge-base", one or "", other)

    def other_branches(self) -> list[str]:
        names = self._vault_git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
        return [name for name in names.splitlines() if name != self.branch]

    def newest_synced(self) -> str | None:
        """Return the commit to which a sync last moved the branch, by git's reflog."""
        return self._vault_git.ask("log", "-g", "-1", "--format=%H", "--grep-reflog=^sync$") or None

    def unsent(self, remote: str) -> list[list[str]]:
        """Return each plain commit that the remote lacks, after its parent, the oldest first."""
        options = ("--reverse", "--parents", "--min-parents=1", "--max-parents=1")
        listing = self.git("rev-list", *options, "HEAD", f"^{remote}")
        return [line.split()[::-1] for line in listing.splitlines()]

    def parents_of_unsent(self, remote: str | None) -> list[str]:
        """Return the commits that our unsent ones stand on. The owner's are never rewritten."""
        span = ("HEAD", f"^{remote}") if remote else ("HEAD",)
        listing = self.git("rev-list", "--no-commit-header", "--format=%H %P %ce", *span)
        rows = [line.split() for line in listing.splitlines()]
        ours = {row[0]: row[1:-1] for row in rows if row[-1] == EMAIL}
        reached = [self.head] if self.head else []
        for commit in reached:
            reached += [parent for parent in ours.get(commit, ()) if parent not in reached]
        return [commit for commit in reached if commit not in ours]

    def pack(self) -> None:
        """Gather loose objects. Unlike `git gc`, this drops nothing."""
        if len(list(self._common.glob("objects/17/*"))) > 8:
            self._vault_git.ask("repack", "--quiet", "-d", "--geometric=2")

    def _branch(self) -> str:
        if not (reference := self._vault_git.ask("symbolic-ref", "--quiet", "HEAD")):
            raise SyncError(
                Translatable("The vault's repository is on no branch. Run `git switch` in it.")
            )
        return reference.removeprefix("refs/heads/")

    def _check_usable(self) -> None:
        if any((self._git_dir / name).exists() for name in _UNFINISHED):
            raise SyncError(
                Translatable("A merge or rebase is open in the vault. Finish it, or abort it.")
            )
