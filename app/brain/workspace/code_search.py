"""Searches the workspace's files. Each is read afresh, by the ripgrep inside Claude Code."""

import math
import os
import re
import subprocess
import time
from collections.abc import Sequence
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from brain.claude_binary import claude_binary
from brain.memory.search.query import keywords
from brain.workspace.folders import read_text

TIMEOUT_SECONDS, MAX_FILE_BYTES, LINE_MAX_CHARS, MAX_WORDS = 30, 2**25, 200, 8
# For each hit that is wanted, this many files are opened to score their best lines.
FILES_PER_HIT = 4
# This many paths fit on a command line.
PATHS_PER_COMMAND = 2000
OPTIONS = (
    *("--no-config", "--no-ignore-parent", "--no-ignore-global"),
    *("--glob=!node_modules/", "--glob=!__pycache__/", "--glob=!venv/"),
    *(f"--max-filesize={MAX_FILE_BYTES}", "--ignore-case"),
    *("--count", "--include-zero", "--with-filename", "--null"),
)
_DEFINES = re.compile(
    r"\s*(\w+\s+)?(def|class|fn|func|function|struct|enum|interface|type|#define)\b"
    r"|(?!return\b)\w[^(=]*(\(.*[^;]$|=)"
)


class CodeLine(NamedTuple):
    score: float  # From 0 to 1.
    path: str
    number: int
    text: str


class CodeSearch:
    """Finds the files that hold every word of a query, in their text or their name."""

    def __init__(self, folders: Sequence[Path], vault: Path, query: str) -> None:
        self._folders, self._vault = list(map(str, folders)), f"{vault}/"
        words = list(dict.fromkeys(re.findall(r"\w+", query)))
        self._words = ([word for word in words if keywords(word)] or words)[:MAX_WORDS]
        self._patterns = [re.compile(word, re.IGNORECASE) for word in self._words]
        self._deadline = time.monotonic() + TIMEOUT_SECONDS
        self.is_whole = True  # Until a file cannot be read, or time runs out.
        self.files = 0  # How many `best` found to match.

    def best(self, limit: int) -> list[CodeLine]:
        weights = self._weights() if self._words else {}
        self.files = len(weights)
        paths = nlargest(FILES_PER_HIT * limit, sorted(weights), key=weights.__getitem__)
        return nlargest(limit, filter(None, (self._line(p, weights[p]) for p in paths)))

    def _weights(self) -> dict[str, float]:
        """Return a rough score for each file that holds every word.

        Each word is sought only in the files that held the ones before it. The longest goes first,
        as it is likely to be the rarest.
        """
        first, *others = sorted(self._patterns, key=lambda word: -len(word.pattern))
        everything = self._count(first.pattern, self._folders)
        weights = {
            path: weight
            for path, count in everything.items()
            if (weight := _weight(first, path, count)) and not path.startswith(self._vault)
        }
        for word in others:
            counts = self._count_in(word.pattern, list(weights))
            weights = {
                path: weights[path] + weight
                for path, count in counts.items()
                if (weight := _weight(word, path, count))
            }
        if others:
            for path, count in self._count_in(".{0,20}".join(self._words), list(weights)).items():
                if count:
                    weights[path] += 3 * len(self._words)
        return weights

    def _count_in(self, pattern: str, files: list[str]) -> dict[str, int]:
        counts: dict[str, int] = {}
        for start in range(0, len(files), PATHS_PER_COMMAND):
            counts |= self._count(pattern, files[start : start + PATHS_PER_COMMAND])
        return {file: counts.get(file, 0) for file in files}

    def _count(self, pattern: str, places: list[str]) -> dict[str, int]:
        """Return how many lines match in each file."""
        command = ["rg", *OPTIONS, "--regexp", pattern, "--", *places]
        try:
            done = subprocess.run(
                command,
                executable=claude_binary(),  # Started under the name `rg`, it acts as ripgrep.
                env={},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=max(self._deadline - time.monotonic(), 0),
            )
            output, failed = done.stdout, done.returncode not in (0, 1)
            failed = failed and b"No files were searched" not in done.stderr
        except subprocess.TimeoutExpired as late:
            output, failed = late.stdout or b"", True
        self.is_whole &= not failed
        rows = re.findall(r"([^\0]+)\0(\d+)\n", os.fsdecode(output))
        return {path: int(count) for path, count in rows}

    def _line(self, path: str, weight: float) -> CodeLine | None:
        """Return the file's best line, or None if the file no longer matches.

        The file is read again here, with no symlink followed: it may have become one since ripgrep
        saw it.
        """
        text, name = read_text(Path(path), MAX_FILE_BYTES), os.path.basename(path)
        if text is None or not all(w.search(name) or w.search(text) for w in self._patterns):
            return None
        lines = text.split("\n")
        any_word = re.compile("|".join(self._words), re.IGNORECASE)
        scores = {
            n: self._line_score(line) for n, line in enumerate(lines) if any_word.search(line)
        }
        at = max(scores, key=scores.__getitem__, default=0)
        line = lines[at].strip()
        start = (
            max(first.start() - LINE_MAX_CHARS // 2, 0) if (first := any_word.search(line)) else 0
        )
        score = 0.7 * scores.get(at, 0.5) + 0.3 * weight / (9 * len(self._words))
        shown = line[start : start + LINE_MAX_CHARS] if len(line) > LINE_MAX_CHARS else line
        return CodeLine(round(score, 4), path, at + 1, shown)

    def _line_score(self, line: str) -> float:
        """Score a line: most for holding every word, then for whole words and for a definition."""
        held = sum(bool(word.search(line)) for word in self._patterns)
        names = set(re.findall(r"\w+", line[:1000].lower()))
        whole = sum(word.lower() in names for word in self._words)
        defines = bool(whole and _DEFINES.match(line[:LINE_MAX_CHARS]))
        return (0.6 * held + 0.2 * whole) / len(self._words) + (0.2 if defines else 0)


def _weight(word: re.Pattern[str], path: str, count: int) -> float:
    in_name = 3 if word.search(path, path.rfind("/")) else 0
    return in_name + math.log1p(min(count, 20))
