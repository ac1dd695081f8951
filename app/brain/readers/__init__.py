"""Short-lived processes that turn a document, a page or a recording into text."""

import json
import os
import resource
import signal
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from io import BufferedReader
from pathlib import Path

from brain.readers.faults import TEXT_MEGABYTES, FileFault, PermanentFailure, TransientFailure


def serve(read: Callable[..., str], *, seconds: int, megabytes: int) -> None:
    """Answer one call from `process.read`. The limits hold even if the caller has died."""
    signal.alarm(seconds)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The limit is lower already.
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
    with suppress(PermissionError):  # A hardened unit refuses this.
        os.nice(5)
    with suppress(OSError):  # If memory runs out, the kernel kills this and not the bot.
        Path("/proc/self/oom_score_adj").write_text("1000")
    with redirect_stdout(sys.stderr):
        answer = _outcome(read)
    sys.stdout.buffer.write(answer)


def open_file(path: str | Path) -> BufferedReader:
    """Open a file to read. A link could lead out of the vault, and a pipe would never end."""
    return open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")


def extend_time(seconds: int) -> None:
    """Give a reader that is getting on this much time from now, if it has a limit."""
    if left := signal.alarm(0):
        signal.alarm(max(left, seconds))


def _outcome(read: Callable[..., str]) -> bytes:
    try:
        text = read(**json.load(sys.stdin)).encode(errors="replace")
        if len(text) > TEXT_MEGABYTES << 20:
            raise PermanentFailure(FileFault.LONG_TEXT)
    except PermanentFailure as error:
        return f"permanent\n{error.fault}".encode()
    except MemoryError:
        return f"permanent\n{FileFault.TOO_COSTLY}".encode()
    except TransientFailure as error:
        return f"transient\n{error.fault}".encode()
    return b"done\n" + text
