"""Reads the model's thinking and tokens from a conversation's transcript, and rewinds it."""

import json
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
    for file in home.glob(f".claude/projects/*/{Path(conversation).name}.jsonl"):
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
        for file in home.glob(f".claude/projects/*/{Path(name).name}{ending}"):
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


def rewind(home: Path, conversation: str, prompt_id: str) -> None:
    """Cut a prompt, and all that follows it, from the transcript of a process that has ended."""
    for file in home.glob(f".claude/projects/*/{Path(conversation).name}.jsonl"):
        with file.open("rb+") as stream:
            content = stream.read()
            if (place := content.find(f'"promptId":"{prompt_id}"'.encode())) >= 0:
                stream.truncate(content.rfind(b"\n", 0, place) + 1)


def _rows(lines: Iterable[bytes], *marks: bytes) -> Iterator[dict[str, Any]]:
    for line in lines:
        if any(mark in line for mark in marks):
            with suppress(ValueError):
                yield json.loads(line)
