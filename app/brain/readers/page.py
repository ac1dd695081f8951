"""Fetches the readable part of a web page, as Markdown. It contacts only public addresses."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv6Address, ip_address, ip_network

import httpx

from brain import http_client
from brain.readers import formats, serve
from brain.readers.faults import PAGE_MEGABYTES, FileFault, PermanentFailure, TransientFailure
from brain.text import one_line
from brain.vault.markdown.active import inert

FETCH_SECONDS = 10
MAX_REDIRECTS = 5
HEADERS = {"Accept": "text/html, */*;q=0.5"}
_NAT64 = ip_network("64:ff9b::/96")


def read(link: str) -> str:
    content, response, address = fetch(link)
    kind = response.headers.get("Content-Type", "").lower()
    if kind.startswith(("text/plain", "text/markdown")):
        return inert(content.decode(response.encoding or "utf-8", errors="replace"))
    if kind and "html" not in kind:
        return inert(formats.markdown(formats.Source("", content), "office"))
    import trafilatura  # Only now, so that a refusal is quick.

    html = content.decode(response.encoding or "utf-8", errors="replace")
    tree = trafilatura.load_html(html if response.charset_encoding else content)
    if tree is None:
        raise PermanentFailure(FileFault.NO_TEXT)
    title = one_line(tree.findtext(".//title") or "")
    text = trafilatura.extract(
        tree, url=address, output_format="markdown", include_links=True, include_comments=False
    )
    if not text:
        raise PermanentFailure(FileFault.NO_TEXT)
    return inert(text if text.startswith("# ") or not title else f"# {title}\n\n{text}")


def fetch(link: str) -> tuple[bytes, httpx.Response, str]:
    """Return a page's content, its response, and the address that any redirects led to."""
    deadline = time.monotonic() + FETCH_SECONDS
    try:
        url = httpx.URL(link)
        for _ in range(MAX_REDIRECTS + 1):
            with _get(url, deadline) as response:
                if not response.has_redirect_location:
                    return _body(response, deadline), response, str(url)
                url = url.join(response.headers["Location"])
    except (httpx.InvalidURL, UnicodeError):
        raise PermanentFailure(FileFault.NOT_PUBLIC) from None
    except httpx.TimeoutException:
        raise PermanentFailure(FileFault.UNREACHABLE) from None
    except (httpx.HTTPError, OSError):
        raise TransientFailure(FileFault.UNREACHABLE) from None
    raise PermanentFailure(FileFault.WITHHELD)


def public_addresses(url: httpx.URL) -> list[str]:
    if url.scheme not in ("http", "https") or not url.host:
        raise PermanentFailure(FileFault.NOT_PUBLIC)
    found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    addresses = [str(address[0]) for *_, address in found]
    if not all(map(is_public, addresses)):
        raise PermanentFailure(FileFault.NOT_PUBLIC)
    return addresses


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        # Some IPv6 addresses are only a wrapping for an IPv4 one.
        translated = ip_address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not address.is_multicast and not address.is_reserved


@contextmanager
def _get(url: httpx.URL, deadline: float) -> Iterator[httpx.Response]:
    """Request a URL from the very IP address that was checked to be public.

    A second look-up of the name could give another address.
    """
    *others, last = public_addresses(url)
    proxy = http_client.own_proxy(str(url))
    if proxy:
        # Through a proxy, httpx can check a certificate only if the proxy is given the name.
        others, last = [], url.host
    with http_client.client(max(deadline - time.monotonic(), 0.1), direct=not proxy) as client:
        for address in (*others, last):
            request = client.build_request(
                "GET",
                url.copy_with(host=address),
                headers=HEADERS | {"Host": url.netloc.decode()},
                extensions={"sni_hostname": url.raw_host.decode()},
            )
            try:
                response = client.send(request, stream=True)
                break
            except httpx.ConnectError:
                if address == last:
                    raise
        yield response


def _body(response: httpx.Response, deadline: float) -> bytes:
    if response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise TransientFailure(FileFault.UNREACHABLE)
    if not response.is_success:
        raise PermanentFailure(FileFault.WITHHELD)
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > PAGE_MEGABYTES << 20:
            raise PermanentFailure(FileFault.LARGE_PAGE)
        if time.monotonic() > deadline:
            raise PermanentFailure(FileFault.UNREACHABLE)
    return bytes(content)


if __name__ == "__main__":
    serve(read, seconds=30, megabytes=512)
