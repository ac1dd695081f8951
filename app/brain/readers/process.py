"""Runs a reader in a process of its own, so that the bot stays small, quick and alive."""

import asyncio
import json
import logging
import os
import signal
import sys
from contextlib import suppress
from subprocess import DEVNULL, PIPE

from brain.readers.faults import FileFault, PermanentFailure, TransientFailure
from brain.settings import Settings

# SIGALRM ends a reader whose time is up, and SIGABRT one whose native code is refused memory.
OVER_A_LIMIT = (signal.SIGALRM, signal.SIGABRT)
log = logging.getLogger(__name__)


async def read(reader: str, package: str = "brain.readers", **arguments: str) -> str:
    """Call `read` in a module of this package."""
    ours = {*Settings.names(), "CREDENTIALS_DIRECTORY", "NOTIFY_SOCKET"}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", f"{package}.{reader}"),
        env={name: value for name, value in os.environ.items() if name not in ours},
        stdin=PIPE,
        stdout=PIPE,
        stderr=DEVNULL,  # A library may quote the text.
    )
    try:
        output, _ = await process.communicate(json.dumps(arguments).encode())
    finally:
        with suppress(ProcessLookupError):
            process.kill()
    status, _, text = output.decode(errors="replace").partition("\n")
    match process.returncode, status:
        case 0, "done":
            return text
        case 0, "permanent":
            raise PermanentFailure(FileFault(text))
        case 0, "transient":
            raise TransientFailure(FileFault(text))
        case code, _ if code and -code in OVER_A_LIMIT:
            raise PermanentFailure(FileFault.TOO_COSTLY)
    log.warning("the %s reader ended with status %s", reader, process.returncode)
    raise TransientFailure(FileFault.DELAYED)
