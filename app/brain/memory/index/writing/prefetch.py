"""Uses a second core: a forked child makes the next items while its parent takes in the last."""

import fcntl
import multiprocessing
import os
import pickle
import select
import signal
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection
from typing import TypeVar

from brain.errors import BrainError, Translatable

BATCH_SIZE = 16
PIPE_BYTES = 2**20
BACKLOG_BYTES = 2**23  # Enough for the child to go on while its parent commits.
T = TypeVar("T")


def prefetch(items: Iterator[T]) -> Generator[T, None, None]:
    """Yield the items, which a forked child computes ahead of the caller.

    Use it only in a process with one thread: a fork could copy a lock that another thread holds.
    """
    ours, theirs = multiprocessing.Pipe(duplex=False)
    with suppress(PermissionError):  # The system may allow only a smaller one.
        fcntl.fcntl(ours.fileno(), fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    child = multiprocessing.get_context("fork").Process(target=_send, args=(items, ours, theirs))
    child.start()
    theirs.close()
    try:
        with open(ours.fileno(), "rb", closefd=False) as pipe:
            while batch := pickle.load(pipe):
                yield from batch
    except (EOFError, pickle.UnpicklingError):
        raise BrainError(
            Translatable("The process that was reading the notes has ended.")
        ) from None
    finally:
        ours.close()
        child.kill()
        child.join()


def _send(items: Iterator[object], parents: Connection, own: Connection) -> None:
    parents.close()
    # It ends quietly with its parent.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    pipe, backlog, is_done = own.fileno(), bytearray(), False
    os.set_blocking(pipe, False)
    while backlog or not is_done:
        if is_done or len(backlog) > BACKLOG_BYTES:
            select.select([], [pipe], [])
        else:
            backlog += pickle.dumps(batch := list(islice(items, BATCH_SIZE)))
            is_done = not batch
        with suppress(BlockingIOError):
            del backlog[: os.write(pipe, backlog)]
