"""Fetches the readable part of a web page, as Markdown. It contacts only public addresses."""

import html
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

import httpx
from w3lib.encoding import html_to_unicode
from w3lib.html import get_meta_refresh

from brain import http_client
from brain.readers import action_links, formats, serve
from brain.readers.faults import PAGE_MEGABYTES, FileFault, PermanentFailure, TransientFailure
from brain.vault.markdown.active import inert

FETCH_SECONDS = 10
MAX_REDIRECTS = 10
# A page that waits longer before it moves on is meant to be read.
REFRESH_MAX_SECONDS = 10
STUB_MAX_BYTES = 4000
HEADERS = {"Accept": "text/html, */*;q=0.5"}
_NAT64 = ip_network("64:ff9b::/96")


class Fetched(NamedTuple):
    address: str  # Where any redirects led.
    kind: str  # Its Content-Type.
    content: bytes

    @property
    def is_html(self) -> bool:
        return "html" in self.kind or not (self.kind or self.content.startswith(b"%PDF-"))

    @property
    def text(self) -> str:
        return html_to_unicode(self.kind, self.content, url=self.address)[1]


def read(link: str) -> str:
    page = fetch(link)
    if page.is_html:
        from brain.readers import article  # Only now, so that a refusal is quick.

        return inert(article.markdown(page.text, page.address))
    if page.kind.startswith("text/") and "rtf" not in page.kind:
        return inert(page.text)
    format = "pdf" if b"%PDF-" in page.content[:1024] else "office"
    return inert(formats.markdown(formats.Source("", page.content), format))


def fetch(link: str) -> Fetched:
    """Follow a link as a browser without scripts would. Its cookies last for this link alone."""
    deadline, cookies = time.monotonic() + FETCH_SECONDS, httpx.Cookies()
    try:
        url = httpx.URL(link)
        for _ in range(MAX_REDIRECTS + 1):
            if action_links.acts(str(url)):
                raise PermanentFailure(FileFault.ACTS)
            with _get(url, cookies, deadline) as response:
                if response.has_redirect_location:
                    url = url.join(response.headers["Location"])
                    continue
                kind = response.headers.get("Content-Type", "").lower()
                page = Fetched(str(url), kind, _body(response, deadline))
            if not (target := _refreshes_to(page, response.headers.get("Refresh", ""))):
                return page
            url = url.join(target)
    except (httpx.InvalidURL, UnicodeError):
        raise PermanentFailure(FileFault.NOT_PUBLIC) from None
    except httpx.TimeoutException:
        raise PermanentFailure(FileFault.UNREACHABLE) from None
    except (httpx.HTTPError, OSError):
        raise TransientFailure(FileFault.UNREACHABLE) from None
    raise PermanentFailure(FileFault.WITHHELD)


def _refreshes_to(page: Fetched, header: str) -> str | None:
    """Return the address that a page sends its reader on to before it can be read."""
    if not page.is_html:
        return None
    # In a full page, <noscript> leads to a plea for scripts. In a stub, it is the way on.
    ignored = ("script",) if len(page.content) < STUB_MAX_BYTES else ("script", "noscript")
    # The header means what the tag does.
    tag = f'<meta http-equiv="refresh" content="{html.escape(header)}">' if header else ""
    seconds, target = get_meta_refresh(tag + page.text, page.address, ignore_tags=ignored)
    is_elsewhere = target and target.partition("#")[0] != page.address.partition("#")[0]
    return target if is_elsewhere and (seconds or 0) <= REFRESH_MAX_SECONDS else None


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
def _get(url: httpx.URL, cookies: httpx.Cookies, deadline: float) -> Iterator[httpx.Response]:
    """Request a URL from the very IP address that was checked to be public.

    A second look-up of the name could give another address.
    """
    *others, last = public_addresses(url)
    # Cookies belong to the name, and not to the address that we connect to.
    named = httpx.Request("GET", url, headers=HEADERS, cookies=cookies)
    proxy = http_client.own_proxy(str(url))
    if proxy:
        # Through a proxy, httpx can check a certificate only if the proxy is given the name.
        others, last = [], url.host
    with http_client.client(max(deadline - time.monotonic(), 0.1), direct=not proxy) as client:
        for address in (*others, last):
            request = client.build_request(
                "GET",
                url.copy_with(host=address),
                headers=named.headers,
                extensions={"sni_hostname": url.raw_host.decode()},
            )
            try:
                response = client.send(request, stream=True)
                break
            except httpx.ConnectError:
                if address == last:
                    raise
        cookies.extract_cookies(httpx.Response(200, headers=response.headers, request=named))
        yield response


def _body(response: httpx.Response, deadline: float) -> bytes:
    if response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise TransientFailure(FileFault.UNREACHABLE)
    if not response.is_success:
        raise PermanentFailure(FileFault.WITHHELD)
    if response.headers.get("Content-Type", "").lower().startswith(("audio/", "video/", "image/")):
        raise PermanentFailure(FileFault.NO_TEXT)
    if (content := http_client.capped_body(response, PAGE_MEGABYTES, deadline)) is None:
        raise PermanentFailure(FileFault.LARGE_PAGE)
    return content


if __name__ == "__main__":
    serve(read, seconds=30, megabytes=512)
