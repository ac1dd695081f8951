"""The vault's own repository: its branch, and the commits that we add to it.

History lives in the vault's `.git`. The index and the settings that git works by are our own,
outside the vault, so the hooks and commands that a repository can name are never seen.
"""

import json
import os
import re
import shutil
import stat
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from brain.sync import lfs
from brain.sync.git import EMAIL, Git, SyncError

BRANCH = "main"
FILE_MODES = ("100644", "100755")
STALE_LOCK_SECONDS = 600
PACK_FROM_FILES = 200
# Secrets, scraps, and what belongs to one device. These travel in neither direction.
_STAYS_HERE = re.compile(
    r"(^|/)(\.\.?|\.git|\.env(\.[^/]*)?|\.trash|\.stfolder|\.stversions|\.stignore|\.DS_Store"
    r"|\.(brain-|syncthing\.)[^/]*\.tmp|lost\+found|\.obsidian/workspace[^/]*"
    r"|\.obsidian/plugins/obsidian-local-rest-api/data\.json)(/|$)",
    re.IGNORECASE,
)
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class Difference(NamedTuple):
    """A file in two trees. An id is None where there is no plain file."""

    old_path: str
    path: str
    old: str | None
    new: str | None
    entry: str  # The mode and id in the second tree, whatever it is.


def stays_here(path: str) -> bool:
    return bool(_STAYS_HERE.search(path))


def filters_in(attributes: str) -> list[str]:
    return re.findall(r"^[^#\n]*\sfilter=(\S+)", attributes, re.MULTILINE)


def check_filters(names: Collection[str]) -> None:
    """Without its filter, git would send in the clear what the owner meant to have encrypted."""
    if cipher := next((name for name in names if re.search("crypt|sops|agebox|^age$", name)), None):
        raise SyncError(
            f"The vault is encrypted with the git filter {cipher}, which sync cannot run. Use a "
            "private remote without it, or unset VAULT_GIT_REMOTE and use Syncthing."
        )
    if "lfs" in names and not lfs.is_installed():
        raise SyncError("The vault uses Git LFS. Install git-lfs, and sync goes on.")


class Repository:
    def __init__(self, root: Path, folder: Path, pulse: Callable[[], None]) -> None:
        """`folder` is ours alone, and the caller holds the lock on it."""
        self.root, self._folder = root, folder / "git"
        # Naming it keeps git from finding a repository that the vault is only a folder of.
        self._theirs = Git(root, {"GIT_DIR": str(root / ".git")}, pulse=pulse)
        if not (root / ".git").is_file() and not (root / ".git/HEAD").exists():
            self._theirs("init", "--quiet", "--template=", f"--initial-branch={BRANCH}")
        places = ("--path-format=absolute", "--git-dir", "--git-common-dir")
        self._own, self._common = map(Path, self._theirs("rev-parse", *places).split("\n"))
        self._refuse_if_unfit()
        self.lfs_folder = self._common / "lfs"
        self.git = Git(root, self._prepare(), pulse=pulse)
        self.git = replace(self.git, config=self._filters())
        self.branch = self._branch()
        self.head = self._theirs.ask("rev-parse", "--quiet", "--verify", "HEAD")
        self._follow(self.head)
        self.reset(self.head)

    def reset(self, commit: str | None) -> None:
        """Make the index hold this commit, or nothing. No file in the vault changes."""
        self.git("read-tree", *(("--reset", commit) if commit else ("--empty",)))

    def changed(self) -> dict[str, int | None]:
        """The size of each file that differs from the index; None for one that is gone."""
        listing = self.git(
            *("status", "--porcelain=v2", "-z", "-uall", "--no-renames", "--ignore-submodules")
        )
        found: dict[str, int | None] = {}
        for line in listing.split("\0"):
            fields = line.split(" ", 8 if line[:1] == "1" else 1)
            tracked = fields[0] == "1" and fields[1][1] != "." and fields[4] in FILE_MODES
            if (fields[0] == "?" or tracked) and not stays_here(path := fields[-1]):
                if tracked and fields[1][1] == "D":
                    found[path] = None
                    continue
                with suppress(FileNotFoundError, NotADirectoryError):
                    status = os.lstat(self.root / path)
                    if stat.S_ISREG(status.st_mode) and os.access(self.root / path, os.R_OK):
                        found[path] = status.st_size
        return found

    def stage(self, files: Collection[str], gone: Collection[str] = ()) -> None:
        if files:
            # Each answer is a path, the word `filter`, and the filter's name.
            answers = self.git("check-attr", "-z", "--stdin", "filter", feed=_lines(files))
            check_filters(set(answers.split("\0")[2::3]))
        if gone:
            self.git("update-index", "-z", "--force-remove", "--stdin", feed=_lines(gone))
        # Git writes "big" files straight into one pack, which beats thousands of loose objects.
        packed = {"core.bigFileThreshold": "1"} if len(files) > PACK_FROM_FILES else {}
        git = replace(self.git, config={**self.git.config, **packed})
        attempts = (2, 1, 0) if files else ()
        for tries_left in attempts:
            try:
                options = ("--add", "--remove", "--replace", "--stdin")
                git("update-index", "-z", *options, feed=_lines(files))
                return
            except SyncError:
                # A file was moved or cut short while git read it.
                if not tries_left:
                    raise

    def adopt(self, differences: Iterable[Difference]) -> None:
        """Make the index agree with the second tree in these files."""
        lines = []
        for each in differences:
            if each.old_path != each.path:
                lines.append(f"0 {'0' * 40}\t{each.old_path}")
            lines.append(f"{each.entry}\t{each.path}")
        self.git("update-index", "-z", "--replace", "--index-info", feed=_lines(lines))

    def commit(self, parents: Sequence[str | None], message: str) -> str:
        """A commit of the index, which no branch has yet; or the one parent that says the same."""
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
        shutil.copy2(self._folder / "index", self._own / "index.brain")
        os.replace(self._own / "index.brain", self._own / "index")

    def _move_branch(self, commit: str) -> None:
        for lock in (self._own / "HEAD.lock", self._common / f"refs/heads/{self.branch}.lock"):
            with suppress(FileNotFoundError):
                if time.time() - lock.stat().st_mtime > STALE_LOCK_SECONDS:
                    lock.unlink()
        self._theirs("update-ref", "-m", "sync", "HEAD", commit, self.head or "")
        self._follow(commit)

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
        """Whether the commit is in the head's history."""
        return commit == self.head or self.shared_with(commit) == commit

    def shared_with(self, commit: str) -> str | None:
        return self.head and self.git.ask("merge-base", self.head, commit)

    def footing(self, remote: str | None) -> list[str]:
        """The commits that our own unsent ones stand on. Those of the owner are never rewritten."""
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
            self._theirs.ask("repack", "--quiet", "-d", "--geometric=2")

    def _follow(self, commit: str | None) -> None:
        self.head, file = commit, self._folder / "refs/heads/here"
        if commit:
            file.write_text(f"{commit}\n")
        else:
            file.unlink(missing_ok=True)

    def _branch(self) -> str:
        if not (reference := self._theirs.ask("symbolic-ref", "--quiet", "HEAD")):
            raise SyncError("The vault's repository is on no branch. Run `git switch` in it.")
        return reference.removeprefix("refs/heads/")

    def _refuse_if_unfit(self) -> None:
        if any((self._own / name).exists() for name in _UNFINISHED):
            raise SyncError("A merge or rebase is open in the vault. Finish it, or abort it.")
        attributes = _text(self.root / ".gitattributes") + _text(self._common / "info/attributes")
        check_filters(filters_in(attributes))

    def _filters(self) -> dict[str, str]:
        """Of those that this machine has, a file in the vault may call on Git LFS alone."""
        known = self.git.ask("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or ""
        config = dict.fromkeys(filter(None, known.split("\0")), "")
        if lfs.is_installed():
            config |= {
                "filter.lfs.process": "git-lfs filter-process",
                "filter.lfs.required": "true",
                "lfs.locksverify": "false",
            }
        return config

    def _prepare(self) -> dict[str, str]:
        for name in ("info", "refs/heads"):
            (self._folder / name).mkdir(parents=True, exist_ok=True)
        (self._folder / "index.lock").unlink(missing_ok=True)
        own_rules = _text(self._common / "info/attributes")
        storage = json.dumps(str(self.lfs_folder), ensure_ascii=False)
        files = {
            "config": f"[lfs]\nstorage = {storage}\n",
            "HEAD": "ref: refs/heads/here\n",
            "info/attributes": f"{own_rules}\n* -text -ident -working-tree-encoding\n",
            "info/exclude": f".trash/\n.stversions/\n{_text(self._common / 'info/exclude')}",
        }
        for name, text in files.items():
            (self._folder / name).write_bytes(os.fsencode(text))
        env = {"GIT_DIR": self._folder, "GIT_WORK_TREE": self.root}
        (self._folder / "objects").unlink(missing_ok=True)
        (self._folder / "objects").symlink_to(self._common / "objects")
        if (self._common / "shallow").exists():
            env["GIT_SHALLOW_FILE"] = self._common / "shallow"
        return {name: str(path) for name, path in env.items()}


def _lines(lines: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{line}\0" for line in lines))


def _text(file: Path) -> str:
    return os.fsdecode(file.read_bytes()) if file.is_file() else ""
