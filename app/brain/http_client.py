"""Makes httpx clients and names the proxy. httpx is slow to import, so that waits for a client."""

import os
import time
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from ssl import SSLContext

    import httpx

USER_AGENT = "Mozilla/5.0 (compatible; SecondBrain)"
CONNECT_SECONDS = 10
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Set beside the usual variables when they come from PROXY_URL, and not from the user's shell.
_OWN_PROXY = "BRAIN_PROXY"


def proxy_variables(proxy: str, direct_url: str) -> dict[str, str]:
    """Return the variables that send all through a proxy, but for this machine and one more."""
    direct = ",".join([*_LOOPBACK, urlsplit(direct_url).hostname or "localhost"])
    named = {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": direct}
    return named | {name.upper(): value for name, value in named.items()} | {_OWN_PROXY: proxy}


def own_proxy(url: str) -> str | None:
    """Return PROXY_URL if it is set, unless this address is on this machine."""
    return None if urlsplit(url).hostname in _LOOPBACK else os.environ.get(_OWN_PROXY)


def client(
    seconds: float, *, direct: bool = False, verify: "SSLContext | bool" = True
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


def capped_body(response: "httpx.Response", megabytes: int, deadline: float) -> bytes | None:
    """Return a streamed body, or None if it is too large. `deadline` is on the monotonic clock."""
    import httpx

    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > megabytes << 20:
            return None
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("The body came too slowly.")
    return bytes(content)


def _options(seconds: float, direct: bool) -> dict[str, Any]:
    import httpx

    return {
        "timeout": httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
        "headers": {"User-Agent": USER_AGENT},
        "trust_env": not direct,
        "mounts": dict.fromkeys(("all://localhost", "all://127.0.0.1", "all://[::1]")),
    }
