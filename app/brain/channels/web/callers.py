"""Tells who is calling: which user of this machine, and whether they keep guessing secrets."""

import pwd
import socket
import sys
from collections import Counter
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request

from brain.clock import Clock
from brain.locales import Translator

AGENT_USER = "brain-agent"
MAX_FAILURES = 10  # For one caller in one minute.
_ESTABLISHED = "01"


def is_agent(user: int | None) -> bool:
    """Whether this may be the agent's user, which must not sign in even with a link."""
    return user in (None, pwd.getpwnam(AGENT_USER).pw_uid)


def user_of(client: tuple[str, int], server: tuple[str, int]) -> int | None:
    """Return the id of the user at the other end of a loopback connection, by Linux's table."""
    ends = [
        f"{int.from_bytes(socket.inet_aton(address), sys.byteorder):08X}:{port:04X}"
        for address, port in (client, server)
    ]
    # The table gives a socket that has been closed to root, so only an open one counts.
    wanted = " ".join([*ends, _ESTABLISHED])
    rest = Path("/proc/self/net/tcp").read_text().partition(f": {wanted} ")[2]
    return int(rest.split(maxsplit=4)[3]) if rest else None


class Attempts:
    """Counts wrong links and tokens by caller, so that nobody can lock another out."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._minute, self._failures = clock, 0.0, Counter[str]()

    def allow(self, request: Request, i18n: Translator) -> None:
        if (minute := self._clock.now() // 60) != self._minute:
            self._minute, self._failures = minute, Counter()
        if self._failures[_caller(request)] >= MAX_FAILURES:
            raise HTTPException(429, i18n.gettext("Too many wrong tries. Wait a minute."))

    def fail(self, request: Request) -> None:
        self._failures[_caller(request)] += 1


def _caller(request: Request) -> str:
    # Our proxy writes the last address of this header.
    return request.headers.get("x-forwarded-for", "").rpartition(",")[2].strip()
