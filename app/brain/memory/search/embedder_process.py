"""Embeds queries in a child process, which ends when idle and so gives the model's memory back."""

import json
import select
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy

from brain.errors import BrainError
from brain.memory.search.embedder import Embedder, Vectors

IDLE_SECONDS = 120


class EmbedderProcess:
    def __init__(self, name: str, cache: Path) -> None:
        self._command = [sys.executable, "-P", "-m", __name__, name, str(cache)]
        self._child: subprocess.Popen[bytes] | None = None

    def vector(self, text: str) -> Vectors:
        # The child may have ended since it was last asked, or be ending now.
        if not (line := self._child and self._ask(self._child, text)):
            pipe = subprocess.PIPE
            self._child = subprocess.Popen(self._command, stdin=pipe, stdout=pipe)
            line = self._ask(self._child, text)
        answer = json.loads(line) if line else "The EMBEDDINGS model ended while it was loading."
        if isinstance(answer, str):
            raise BrainError(answer)
        return numpy.array(answer, numpy.float32)

    def _ask(self, child: subprocess.Popen[bytes], text: str) -> bytes:
        assert child.stdin
        assert child.stdout
        with suppress(BrokenPipeError):
            child.stdin.write(json.dumps(text).encode() + b"\n")
            child.stdin.flush()
            if line := child.stdout.readline():
                return line
        child.communicate()
        self._child = None
        return b""


def _serve(name: str, cache: str) -> None:
    try:
        embedder = Embedder(name, Path(cache), download=False)
    except BrainError as error:
        sys.stdin.readline()
        return print(json.dumps(str(error)), flush=True)
    while select.select([sys.stdin], [], [], IDLE_SECONDS)[0] and (line := sys.stdin.readline()):
        print(json.dumps(embedder.query(json.loads(line)).tolist()), flush=True)
    return None


if __name__ == "__main__":
    _serve(*sys.argv[1:])
