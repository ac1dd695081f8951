"""Copies the old vault into ours, without the rules that were written for the old tools."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from brain.home import Home
from brain.importer import history
from brain.importer.report import ImportReport
from brain.store.changesets import IMPORT, UNDO
from brain.store.facts import Fact
from brain.sync.apply import Applier
from brain.sync.repository.local_only import is_local_only
from brain.vault import disk
from brain.vault.journal import owner
from brain.vault.layout import SCHEMA, Vault
from brain.vault.markdown import frontmatter
from brain.vault.open import STARTER
from brain.vault.schema import Schema
from brain.vault.verbatim import VerbatimWriter

PROFILE = "About me.md"
RULES = "CLAUDE.md"
_OLD_PROFILE = ".claude/skills/dbrain-processor/references/about.md"
_OLD_SCHEMAS = (SCHEMA, *(f".claude/skills/autograph/schema{x}.json" for x in (".local", "")))
_OWN_RULES = (RULES, "CLAUDE.local.md", ".claude/CLAUDE.local.md")
# Everything of Claude Code's but the owner's own skills, and what only the old scripts read.
_RETIRED = re.compile(
    r"\.claude/skills/(autograph|cron|dbrain-processor|migrate-doctor)/"
    r"|\.claude/(?!skills/)[^/]+/?|\.claude-plugin/|\.graph/|\.memory-config\.json"
)
_IMPORTED = Fact[dict[str, str]]("import:files", {})  # The digest of each file.
_OLD_TOOLS = re.compile(rb"d_brain|dbrain-processor|skills/(autograph|cron)\b")


def take(report: ImportReport, home: Home) -> None:
    if home.vault.root == report.source.vault:
        report.taken.append(f"The vault at {home.vault.root}, where it is and as it is.")
        return
    copier = _Copier(report, home)
    made = {} if report.source.is_orion else _converted_files(report)

    def take_file(path: str) -> None:
        with report.catching(path):
            if path in made or (RULES in made and path in _OWN_RULES):
                return
            if not report.source.is_orion and (old := _RETIRED.match(path)):
                copier.retire(path, old[0])
            else:
                file = f"{report.source.vault}/{path}"
                copier.copy(path, history.readable(path, _read(file)), file)

    try:
        if report.apply:
            copier.writer.for_each(_files(report), take_file)
        else:
            for path in _files(report):
                take_file(path)
        for path, content in made.items():
            with report.catching(path):
                copier.copy(path, content, None)
    finally:
        copier.finish()


def _files(report: ImportReport) -> Iterator[str]:
    def walk(folder: str) -> Iterator[str]:
        try:
            with os.scandir(report.source.vault / folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            report.faults.append(f"Cannot read {error.filename}: {error.strerror}.")
            return
        for entry in entries:
            name, path = entry.name, folder + entry.name
            if is_local_only(path) or name == "__pycache__" or entry.is_symlink():
                if entry.is_symlink() or name in (".git", ".trash") or name.startswith(".env"):
                    report.left.append(f"{path}: links, history, trash and secrets are not copied.")
            elif entry.is_dir():
                yield from walk(f"{path}/")
            elif entry.is_file():
                yield path

    return walk("")


def _converted_files(report: ImportReport) -> dict[str, bytes]:
    """Return new files for what agent-second-brain keeps in places that we do not read."""
    root, made = report.source.vault, {}
    with report.catching(_OLD_PROFILE):
        if (root / _OLD_PROFILE).is_file():
            text = (root / _OLD_PROFILE).read_bytes().decode(errors="replace")
            pin = {"description": "Who the owner is", "tier": "core"}
            made[PROFILE] = frontmatter.with_properties(history.mended(text), pin).encode()
    # Claude Code is told to read nothing that is meant for one machine only.
    if rules := [(root / path).read_bytes() for path in _OWN_RULES if (root / path).is_file()]:
        made[RULES] = b"\n".join(rules)
    if found := next((path for path in _OLD_SCHEMAS if (root / path).is_file()), None):
        with report.catching(found), tempfile.TemporaryDirectory() as scratch:
            shutil.copyfile(root / found, Path(scratch, SCHEMA))
            Schema.of(Vault(Path(scratch).resolve()))
            made[SCHEMA] = (root / found).read_bytes()
    return made


class _Copier:
    """Copies files and remembers them, so that a second import undoes nothing done here since."""

    def __init__(self, report: ImportReport, home: Home) -> None:
        self._report, self._home, self._root = report, home, home.vault.root
        self._imported = _IMPORTED.get(home.store)
        self.writer = VerbatimWriter(home.vault, home.store, IMPORT, owner())
        journal = self.writer.journal
        if journal.changes(f"{UNDO}{IMPORT}") and not journal.standing(IMPORT):
            self._imported = {}  # The import was undone, so this one starts anew.
        self._applier = Applier(self.writer, home.clock.local())
        self._history, self._copied = history.History(home), 0
        if report.apply:
            disk.make_folder(self._root)

    def copy(self, path: str, content: bytes, original: str | None) -> None:
        if self._imported.get(path) == (digest := _digest(content)):
            return
        report, file = self._report, f"{self._root}/{path}"
        ours = _read(file) if os.path.isfile(file) else None
        if ours != content:
            self._report_copy(path, content)
            if not (is_replaceable := ours is None or self._is_untouched(path, ours)):
                report.taken.append(f"{path}, which differs from the one here. Both are kept.")
            if report.apply:
                with self.writer.lock():
                    self._applier.put(path, ours if is_replaceable else None, content)
                if original and is_replaceable and os.path.isfile(file):
                    _copy_metadata(original, file)
        if not report.source.is_orion:
            self._history.read(path, content)
        self._imported[path] = digest

    def _is_untouched(self, path: str, ours: bytes) -> bool:
        """Return whether the file is still as an import or the starter layout left it."""
        is_starter = (STARTER / path).is_file() and (STARTER / path).read_bytes() == ours
        return is_starter or _digest(ours) == self._imported.get(path)

    def retire(self, path: str, name: str) -> None:
        if name not in self._report.retired:
            self._report.retired.append(name)
        # The vault may have come ahead by git or by hand, with the old rules in it.
        here, there = self._root / path, self._report.source.vault / path
        is_loaded = path.startswith(".claude/") and "/." not in path and here.is_file()
        if self._report.apply and is_loaded and here.read_bytes() == there.read_bytes():
            self.writer.trash(path)

    def finish(self) -> None:
        if self._report.apply:
            self.writer.flush()
            with self._home.store.transaction():
                self._history.save()
                _IMPORTED.set(self._home.store, self._imported)
        counts = {f"Files, into {self._root}": self._copied, **self._history.counts}
        self._report.taken += [f"{what}: {count}." for what, count in counts.items() if count]

    def _report_copy(self, path: str, content: bytes) -> None:
        self._copied += 1
        is_skill = re.fullmatch(r"\.claude/skills/[^/]+/SKILL\.md", path)
        if is_skill or path in (PROFILE, RULES, SCHEMA):
            warning = ", which still names the old tools: edit it"
            self._report.taken.append(f"{path}{warning if _OLD_TOOLS.search(content) else ''}.")


def _read(file: str) -> bytes:
    """Read a file by name. To make a `Path` for each file costs more than to read it."""
    with open(file, "rb", buffering=0) as stream:
        return stream.read()


def _copy_metadata(original: str, file: str) -> None:
    """Copy a file's times and executable bit. A note's time stands for its last use."""
    status = os.stat(original)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    if status.st_mode & 0o100:
        os.chmod(file, os.stat(file).st_mode | 0o110)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
