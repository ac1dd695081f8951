"""The one configuration of httpx. It is slow to import, so that waits until a client is made."""

from ssl import SSLContext
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import httpx

USER_AGENT = "Mozilla/5.0 (compatible; SecondBrain)"
CONNECT_SECONDS = 10
_LOOPBACK = ("all://localhost", "all://127.0.0.1", "all://[::1]")


def client(
    seconds: float, *, direct: bool = False, verify: SSLContext | bool = True
) -> "httpx.Client":
    """Return a client that waits this long for each answer.

    It follows the environment's proxy, except to this machine. A `direct` one never does.
    """
    import httpx

    return httpx.Client(verify=verify, **_options(seconds, direct))


def async_client(seconds: float, *, direct: bool = False) -> "httpx.AsyncClient":
    """Return the same client, for asyncio."""
    import httpx

    return httpx.AsyncClient(**_options(seconds, direct))


def _options(seconds: float, direct: bool) -> dict[str, Any]:
    import httpx

    return {
        "timeout": httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
        "headers": {"User-Agent": USER_AGENT},
        "trust_env": not direct,
        "mounts": dict.fromkeys(_LOOPBACK),
    }
