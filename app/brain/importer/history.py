"""Reads what agent-second-brain recorded in notes: their use, core pins, and processed entries.

The index reads `access_count`, `last_accessed` and `tier: core` straight from the notes. But the
old decay script leaves properties that are not valid YAML, so those are repaired or read here.
"""

import json
import re
from collections import Counter
from contextlib import suppress
from datetime import datetime

from brain.home import Home
from brain.memory import usage
from brain.memory.core_cards import is_core
from brain.routines.nightly import pending
from brain.vault.markdown import daily, frontmatter

_ENTRY_MARK = re.compile(r"<!--\W*processed\b")
_DAY_MARK = re.compile(r"^---\s*\nprocessed:.*?^---", re.MULTILINE | re.DOTALL)
# Reading properties is most of what an import costs, so only those that may matter are read.
_PIN = re.compile(rb"\ntier\W+core", re.IGNORECASE)
_USE = re.compile(r"\n(access_count|last_accessed|tier)\b")
_WAITING = (
    f"Unprocessed entries, which nightly passes take up {pending.BACKLOG_NOTES} days at a time"
)


def readable(path: str, content: bytes) -> bytes:
    """Return a file's content, with its properties repaired if that reveals `tier: core`."""
    if path.endswith(".md") and _PIN.search(content):
        with suppress(UnicodeDecodeError):
            if not is_core(note := content.decode()) and is_core(better := mended(note)):
                return better.encode()
    return content


def mended(note: str) -> str:
    """Return the note with quotes around each value that makes its properties invalid YAML."""
    source = frontmatter.split(note)[0]
    if not source or frontmatter.readable_properties(note):
        return note

    def quoted(line: re.Match[str]) -> str:
        if frontmatter.readable_properties(f"---\n{line[0]}\n---\n"):
            return line[0]
        return f"{line[1]}{json.dumps(line[2].strip(), ensure_ascii=False)}"

    better = re.sub(r"^([\w-]+: +)([^\r\n]+)", quoted, source, flags=re.MULTILINE)
    return note.replace(source, better, 1)


class History:
    """Gathers the history note by note, counts it for the report, and saves it in `state.db`."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._processed: dict[str, list[str]] = {}
        self._backlog: dict[str, list[str]] = {}
        self._touches: list[tuple[str, int, float]] = []
        self.counts: Counter[str] = Counter()

    def read(self, path: str, content: bytes) -> None:
        if not path.endswith(".md") or path.startswith("."):
            return
        note = content.decode("utf-8-sig", errors="replace")
        if day := self._home.vault.day_of(path):
            self._read_day(path, note, (self._home.clock.today() - day).days)
        elif _USE.search(note):
            self._read_card(path, note)

    def save(self) -> None:
        store = self._home.store
        review = pending.Pending(store, self._home.vault)
        with store.transaction():
            for path, lines in self._processed.items():
                review.skip(path, lines)
            review.add_backlog(self._backlog)
            for touch in self._touches:
                usage.start_from(store, *touch)

    def _read_day(self, path: str, note: str, age: int) -> None:
        done, waiting = processed(note)
        if age <= pending.MAX_DAYS:
            self._processed[path] = done.splitlines()
        if any(waiting):
            self._backlog[path] = "\n".join(waiting).splitlines()
        self.counts[_WAITING] += len(waiting)

    def _read_card(self, path: str, note: str) -> None:
        is_valid = bool(written := frontmatter.readable_properties(note))
        written = written or frontmatter.readable_properties(mended(note))
        uses = str(written.get("access_count", ""))
        is_pinned = str(written.get("tier")).strip().lower() == "core"
        self.counts.update({"Core pins": int(is_pinned), "Access counts": int(uses.isdecimal())})
        if not (is_valid or is_pinned):
            with suppress(ValueError):
                used = datetime.fromisoformat(str(written.get("last_accessed")))
                at = used.replace(tzinfo=self._home.settings.tz).timestamp()
                self._touches.append((path, int(uses[:9]) if uses.isdecimal() else 0, at))


def processed(note: str) -> tuple[str, list[str]]:
    """Return the text that the old nightly pass has been through, and the entries it has not."""
    end = max((mark.end() for mark in _DAY_MARK.finditer(note)), default=0)
    done, waiting = [note[:end]], list[str]()
    for entry in daily.entries(note[end:]):
        (done if _ENTRY_MARK.search(entry.text) else waiting).append(entry.text)
    return "\n".join(done), waiting
