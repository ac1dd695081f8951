"""Reads from a conversation's transcript what no hook says, and rewinds it."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

TAIL_BYTES, THINKING_MAX_CHARS = 2**20, 50_000


def thinking(home: Path, conversation: str) -> str:
    """Return the thinking of the latest turn."""
    thoughts: list[str] = []
    for file in _files(home, conversation):
        with file.open("rb") as stream:
            stream.seek(max(file.stat().st_size - TAIL_BYTES, 0))
            for row in _rows(stream, b'"thinking"', b'"human"'):
                if row.get("origin") == {"kind": "human"}:
                    thoughts.clear()
                elif row.get("type") == "assistant":
                    thoughts += [block.get("thinking") for block in row["message"]["content"]]
    return "\n\n".join(filter(None, thoughts))[-THINKING_MAX_CHARS:]


def tokens(home: Path, conversations: Iterable[str]) -> dict[str, Counter[str]]:
    """Return each model's tokens by kind, with those of subagents."""
    messages: dict[str, dict[str, Any]] = {}
    for name, ending in product(conversations, (".jsonl", "/subagents/*.jsonl")):
        for file in _files(home, name, ending):
            with file.open("rb") as stream:
                # Each block of a message has a row, and each row repeats the usage.
                rows = (row for row in _rows(stream, b'"usage"') if row.get("type") == "assistant")
                messages |= {row["message"]["id"]: row["message"] for row in rows}
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for message in messages.values():
        counts = {kind: n for kind, n in message["usage"].items() if isinstance(n, int) and n}
        if counts:
            totals[message["model"]].update(counts)
    return totals


def limit_reset(home: Path, conversation: str) -> int:
    """Return when the usage limit that ended the last turn resets, or 0 if that is unknown."""
    for file in _files(home, conversation):
        times = re.findall(rb'"quotaLimits":{[^}]*"resetsAt":(\d+)', file.read_bytes()[-20_000:])
        return int(times[-1]) if times else 0
    return 0


def rewind(home: Path, conversation: str, prompt_id: str) -> None:
    """Cut a prompt, and all that follows it, from the transcript of a process that has ended."""
    for file in _files(home, conversation):
        with file.open("rb+") as stream:
            content = stream.read()
            if (place := content.find(f'"promptId":"{prompt_id}"'.encode())) >= 0:
                stream.truncate(content.rfind(b"\n", 0, place) + 1)


def _files(home: Path, conversation: str, ending: str = ".jsonl") -> Iterator[Path]:
    return home.glob(f".claude/projects/*/{Path(conversation).name}{ending}")


def _rows(lines: Iterable[bytes], *marks: bytes) -> Iterator[dict[str, Any]]:
    for line in lines:
        if any(mark in line for mark in marks):
            with suppress(ValueError):
                yield json.loads(line)
