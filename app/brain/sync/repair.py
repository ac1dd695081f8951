"""Mends the vault's repository from the remote. It touches no note, and deletes nothing."""

import hashlib
import re
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from brain.sync.git import Git
from brain.sync.repository import BRANCH
from brain.vault import disk

# In `.git`: where the damaged files are kept, and where the remote is fetched to.
DAMAGED, FETCHED = "damaged", "fetched.tmp"
_REFERENCE = re.compile(rb"(ref: refs/\S+|[0-9a-f]{40})\s*")
_PACKED_REFERENCES = re.compile(rb"((#.*|\^[0-9a-f]{40}|[0-9a-f]{40} \S+)\n)*")


def repair(git: Git, tips: Mapping[str, str]) -> bool:
    """Replace whatever is damaged with what the remote has; return whether anything was.

    `git` runs in the vault and knows the remote. `tips` has the commit at which each branch was
    last in sync: if our later commits are lost, the branch goes back to it, and the next commit
    holds their changes again.
    """
    folder = git.folder / ".git"
    if not folder.is_dir():
        return False
    ours, fetched = (_in(git, place) for place in (folder, folder / FETCHED))
    damaged = list(_damaged_files(fetched, folder))
    if not damaged and _is_whole(ours, "HEAD"):
        return False
    shutil.rmtree(folder / FETCHED, ignore_errors=True)
    try:
        fetched("init", "--quiet", "--bare", "--template=")
        fetched("fetch", "--quiet", "--keep", "--no-tags", "vault", "refs/heads/*:refs/heads/*")
        # This one lists the packs, so it would still name a damaged one.
        for file in (*damaged, *folder.glob("objects/pack/multi-pack-index*")):
            disk.rename(file, folder / DAMAGED / file.relative_to(folder))
        ours("init", "--quiet", "--template=", f"--initial-branch={[BRANCH, *tips][-1]}")
        # A pack counts once its index is there, so that goes last.
        for pattern in ("*.pack", "*.idx"):
            for file in (folder / FETCHED).glob(f"objects/pack/{pattern}"):
                disk.rename(file, folder / "objects/pack" / file.name)
    finally:
        shutil.rmtree(folder / FETCHED, ignore_errors=True)
    _reset_branch(ours, tips)
    return True


def _in(git: Git, folder: Path) -> Git:
    return replace(git, env={**git.env, "GIT_DIR": str(folder)})


def _reset_branch(git: Git, tips: Mapping[str, str]) -> None:
    """Put a branch that has lost commits back where it was last in sync, or else remove it."""
    reference = git("symbolic-ref", "HEAD")
    if git.ask("rev-parse", "--verify", "HEAD") and _is_whole(git, "HEAD"):
        return
    last = tips.get(reference.removeprefix("refs/heads/"))
    if last and git.ask("cat-file", "-e", last) is not None and _is_whole(git, last):
        git("update-ref", "-m", "sync: repair", reference, last)
    else:
        git("update-ref", "-d", reference)


def _is_whole(git: Git, commit: str) -> bool:
    """Return whether git can open the repository, and the commit's history is all there.

    A branch with no commit yet is whole.
    """
    if git.ask("rev-parse", "--git-dir") is None:
        return False
    if git.ask("rev-parse", "--verify", commit) is None:
        return True
    return git.ask("rev-list", "--objects", "--quiet", commit) is not None


def _damaged_files(outside: Git, folder: Path) -> Iterator[Path]:
    """Yield the files of a repository that git cannot read. `outside` does not depend on them."""
    references = [file for file in folder.glob("refs/heads/**/*") if file.suffix != ".lock"]
    patterns = dict.fromkeys([folder / "HEAD", *references], _REFERENCE)
    for file, pattern in (patterns | {folder / "packed-refs": _PACKED_REFERENCES}).items():
        if file.is_file() and not pattern.fullmatch(file.read_bytes()):
            yield file
    config = folder / "config"
    if config.is_file() and outside.ask("config", "--file", str(config), "--list") is None:
        yield config
    for file in folder.glob("objects/??/" + "[0-9a-f]" * 38):
        outside.pulse()
        if _id_of(file) != file.parent.name + file.name:
            yield file
    for pack in folder.glob("objects/pack/pack-*.pack"):
        if outside.ask("verify-pack", str(pack)) is None:
            yield from pack.parent.glob(f"{pack.stem}.*")


def _id_of(loose_object: Path) -> str | None:
    with suppress(zlib.error):
        content = zlib.decompress(loose_object.read_bytes())
        return hashlib.sha1(content, usedforsecurity=False).hexdigest()
    return None
