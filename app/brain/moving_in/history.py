"""What agent-second-brain wrote into notes about them: their use, their pins, what it processed.

The index reads `access_count`, `last_accessed` and `tier: core` where they stand. But the old
decay script leaves properties that are not valid YAML, and those need help.
"""

import json
import re
import time
from collections import Counter
from contextlib import suppress
from datetime import datetime

from brain.home import Home
from brain.memory.core import is_core
from brain.routines.nightly import pending
from brain.routines.nightly.review import FIRST_DAYS
from brain.vault import daily, frontmatter

_ENTRY_MARK = re.compile(r"<!--\W*processed\b")
_DAY_MARK = re.compile(r"^---\s*\nprocessed:.*?^---", re.MULTILINE | re.DOTALL)


def readable(path: str, content: bytes) -> bytes:
    """The file as it is, unless it is pinned by properties that cannot be read."""
    if path.endswith(".md") and b"core" in content:
        with suppress(UnicodeDecodeError):
            if not is_core(note := content.decode()) and is_core(better := mended(note)):
                return better.encode()
    return content


def mended(note: str) -> str:
    """With quotes around each value that keeps the properties from being YAML."""
    source = frontmatter.split(note)[0]
    if not source or frontmatter.readable_properties(note):
        return note

    def quoted(line: re.Match[str]) -> str:
        if frontmatter.readable_properties(f"---\n{line[0]}\n---\n"):
            return line[0]
        return f"{line[1]}{json.dumps(line[2].strip(), ensure_ascii=False)}"

    better = re.sub(r"^([\w-]+: +)([^\r\n]+)", quoted, source, flags=re.MULTILINE)
    return note.replace(source, better, 1)


def take(home: Home, path: str, content: bytes, *, apply: bool) -> Counter[str]:
    """Return what the note adds to the report."""
    if not path.endswith(".md") or path.startswith("."):
        return Counter()
    note = content.decode("utf-8-sig", errors="replace")
    if day := home.vault.day_of(path):
        done, waiting = processed(note)
        age = (home.local(time.time()).date() - day).days
        if apply and age <= pending.MOST_DAYS:
            pending.pass_over(home.store, path, done.splitlines(), time.time())
        if age <= FIRST_DAYS:
            return Counter({"Unprocessed entries, for the next nightly pass": waiting})
        return Counter({"Older unprocessed entries, searchable but not reviewed again": waiting})
    written = frontmatter.readable_properties(better := mended(note))
    uses = str(written.get("access_count", ""))
    if apply and better != note and not is_core(better):
        with suppress(ValueError):
            day_used = datetime.fromisoformat(str(written.get("last_accessed")))
            at = day_used.replace(tzinfo=home.settings.tz).timestamp()
            count = int(uses[:9]) if uses.isdecimal() else 0
            home.store.run("INSERT OR IGNORE INTO touches VALUES (?, ?, ?)", path, count, at)
    return Counter({"Core pins": int(is_core(better)), "Access counts": int(uses.isdecimal())})


def processed(note: str) -> tuple[str, int]:
    """The text that the old nightly pass has been through, and how many entries it has not."""
    end = max((mark.end() for mark in _DAY_MARK.finditer(note)), default=0)
    done, waiting = [note[:end]], 0
    for entry in daily.entries(note[end:]):
        if _ENTRY_MARK.search(entry.text):
            done.append(entry.text)
        else:
            waiting += 1
    return "\n".join(done), waiting
