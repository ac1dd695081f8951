"""Reads the vault's own repository, and adds commits to its branch.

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

from brain.errors import Translatable
from brain.sync import lfs
from brain.sync.git import EMAIL, Git, SyncError

BRANCH = "main"
FILE_MODES = ("100644", "100755")
STALE_LOCK_SECONDS = 600
PACK_FROM_FILES = 200
# Secrets, scraps, and what belongs to one device. These travel in neither direction.
LOCAL_ONLY = (
    *(".", "..", ".git", ".env", ".env.*", ".trash", ".DS_Store", ".brain-*.tmp", "lost+found"),
    *(".stfolder", ".stversions", ".stignore", ".syncthing.*.tmp"),
    *(".obsidian/workspace*", ".obsidian/plugins/obsidian-local-rest-api/data.json"),
)
_NAMES = "|".join(re.escape(name).replace(r"\*", "[^/]*") for name in LOCAL_ONLY)
_LOCAL_ONLY = re.compile(rf"(^|/)({_NAMES})(/|$)", re.IGNORECASE)
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")


class Difference(NamedTuple):
    """A file in two trees. An id is None where there is no plain file."""

    old_path: str
    path: str
    old: str | None
    new: str | None
    entry: str  # The mode and id in the second tree, whatever it is.

    def restoration(self) -> "Difference":
        """Return the change that puts the first tree's file back."""
        left = self.new if self.path == self.old_path else None
        return Difference(self.old_path, self.old_path, left, self.old, f"100644 {self.old}")


def is_local_only(path: str) -> bool:
    return bool(_LOCAL_ONLY.search(path))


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


class Repository:
    def __init__(self, root: Path, folder: Path, pulse: Callable[[], None]) -> None:
        """Open the repository, or make it. `folder` is ours, and the caller has locked it."""
        self.root, self._folder = root, folder / "git"
        # Naming it keeps git from finding a repository that the vault is only a folder of.
        self._vault_git = Git(root, {"GIT_DIR": str(root / ".git")}, pulse=pulse)
        if not (root / ".git").is_file() and not (root / ".git/HEAD").exists():
            self._vault_git("init", "--quiet", "--template=", f"--initial-branch={BRANCH}")
        places = ("--path-format=absolute", "--git-dir", "--git-common-dir")
        self._git_dir, self._common = map(Path, self._vault_git("rev-parse", *places).split("\n"))
        self._check_usable()
        self.unreadable: set[str] = set()  # The changed files that had to be passed over.
        self.lfs_folder = self._common / "lfs"
        self.git = Git(root, self._prepare(), pulse=pulse)
        self.git = replace(self.git, config=self._filters())
        self.branch = self._branch()
        self.head = self._vault_git.ask("rev-parse", "--quiet", "--verify", "HEAD")
        self._set_head(self.head)
        self.reset(self.head)

    def reset(self, commit: str | None) -> None:
        """Make the index hold this commit, or nothing. No file in the vault changes."""
        arguments = ("read-tree", *(("--reset", commit) if commit else ("--empty",)))
        if self.git.ask(*arguments) is None:
            # The index may be damaged, and is only a cache.
            (self._folder / "index").unlink(missing_ok=True)
            self.git(*arguments)

    def changed(self) -> dict[str, int | None]:
        """Return the size of each file that differs from the index; None for one that is gone."""
        listing = self.git(
            *("status", "--porcelain=v2", "-z", "-uall", "--no-renames", "--ignore-submodules")
        )
        found: dict[str, int | None] = {}
        for line in listing.split("\0"):
            fields = line.split(" ", 8 if line[:1] == "1" else 1)
            tracked = fields[0] == "1" and fields[1][1] != "." and fields[4] in FILE_MODES
            if (fields[0] == "?" or tracked) and not is_local_only(path := fields[-1]):
                if tracked and fields[1][1] == "D":
                    found[path] = None
                    continue
                with suppress(FileNotFoundError, NotADirectoryError):
                    status = os.lstat(self.root / path)
                    if not stat.S_ISREG(status.st_mode):
                        continue
                    if os.access(self.root / path, os.R_OK):
                        found[path] = status.st_size
                    else:
                        self.unreadable.add(path)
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
        shutil.copy2(self._folder / "index", self._git_dir / "index.brain")
        os.replace(self._git_dir / "index.brain", self._git_dir / "index")

    def _move_branch(self, commit: str) -> None:
        for lock in (self._git_dir / "HEAD.lock", self._common / f"refs/heads/{self.branch}.lock"):
            with suppress(FileNotFoundError):
                if time.time() - lock.stat().st_mtime > STALE_LOCK_SECONDS:
                    lock.unlink()
        self._vault_git("update-ref", "-m", "sync", "HEAD", commit, self.head or "")
        self._set_head(commit)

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

    def _set_head(self, commit: str | None) -> None:
        self.head, file = commit, self._folder / "refs/heads/here"
        if commit:
            file.write_text(f"{commit}\n")
        else:
            file.unlink(missing_ok=True)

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
        attributes = _text(self.root / ".gitattributes") + _text(self._common / "info/attributes")
        check_filters(filters_in(attributes))

    def _filters(self) -> dict[str, str]:
        """Return the settings that turn off every filter of this machine's but Git LFS."""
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
