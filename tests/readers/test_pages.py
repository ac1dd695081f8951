"""No test here can reach another host: names are looked up in a table, and sites are our own."""

import gzip
import socket
import ssl
import subprocess
import time
from functools import partial

import httpx
import pytest

from brain import http_client
from brain.readers import action_links, page
from brain.readers.faults import FileFault, PermanentFailure, TransientFailure
from tests.capture.samples import HTML, Site, article, pdf, receipt, word
from tests.fakes.proxy import FakeProxy
from tests.fakes.server import Response

OURS = "127.0.0.1"


@pytest.fixture
def names(monkeypatch):
    table = {}

    def look_up(host, port, *args, **options):
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (a, port or 0)) for a in table[host]]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return table


@pytest.fixture
def site(names, monkeypatch):
    """A site on loopback, whose address passes for public when it is found as `news.test`."""
    guard = page.public_addresses
    monkeypatch.setattr(
        page, "public_addresses", lambda url: [OURS] if url.host == "news.test" else guard(url)
    )
    names |= {OURS: [OURS], "inside.test": [OURS]}
    with Site() as site:
        site.link = f"http://news.test:{site.port}"
        yield site


def fault_of(function, argument):
    with pytest.raises(PermanentFailure) as refusal:
        function(argument)
    return refusal.value.fault


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff0e::1"),
        *("::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "::10.0.0.1"),
    ],
)
def test_one_private_address_among_a_names_is_enough_to_refuse(names, address):
    names["a.test"] = ["93.184.216.34", address]
    assert fault_of(page.public_addresses, httpx.URL("http://a.test")) is FileFault.NOT_PUBLIC


def test_public_addresses_pass(names):
    names["a.test"] = ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]
    assert page.public_addresses(httpx.URL("https://a.test")) == names["a.test"]


def test_an_article_is_kept_without_its_furniture(site):
    site.pages["/old"] = Response(b"", 301, {"Location": "/new"})
    site.pages["/new"] = Response(article("Bees cluster.").encode(), 200, HTML)
    text = page.read(f"{site.link}/old")
    assert text.startswith("# Bees in winter\n\nBees cluster.")
    assert f"[the next part]({site.link}/hive)" in text
    assert "Menu" not in text
    assert site.requests[-1].headers["Host"] == f"news.test:{site.port}"


@pytest.mark.parametrize(
    ("content", "headers"),
    [
        (article("Пчёлы зимуют.").encode("cp1251"), {"Content-Type": "text/html; charset=cp1251"}),
        (article("Пчёлы зимуют.").encode(), {"Content-Type": "text/html"}),
        (gzip.compress(article("Пчёлы зимуют.").encode()), HTML | {"Content-Encoding": "gzip"}),
        ("Пчёлы зимуют.".encode(), {"Content-Type": "text/plain"}),
        (word("Пчёлы зимуют."), {"Content-Type": "application/octet-stream"}),
    ],
    ids=["cp1251", "no charset", "gzip", "plain", "document"],
)
def test_forms_of_a_page(site, content, headers):
    site.pages["/"] = Response(content, 200, headers)
    assert "Пчёлы зимуют." in page.read(site.link)


@pytest.mark.parametrize(
    ("sentence", "encoding", "label"),
    [("It is “only” €5.", "cp1252", "ISO-8859-1"), ("朱镕基的讲话。", "gbk", "GB2312")],
)
@pytest.mark.parametrize("is_in_header", [True, False])
def test_a_charsets_label_means_what_it_does_to_a_browser(
    site, sentence, encoding, label, is_in_header
):
    html, kind = article(sentence), f"text/html; charset={label}"
    if not is_in_header:
        html, kind = html.replace("<head>", f"<head><meta charset='{label}'>"), "text/html"
    site.pages["/"] = Response(html.encode(encoding), 200, {"Content-Type": kind})
    assert sentence in page.read(site.link)


def refresh(seconds, target, body=""):
    head = f"<meta http-equiv='Refresh' content='{seconds}; URL={target}'>"
    return Response(f"<html><head>{head}</head><body>{body}</body></html>".encode(), 200, HTML)


def test_cookies_and_a_refresh_are_followed_and_cookies_stay_with_their_site(site, monkeypatch):
    monkeypatch.setattr(page, "public_addresses", lambda url: [OURS])
    site.pages["/a"] = Response(b"", 302, {"Location": "/b", "Set-Cookie": "seen=1; Path=/"})
    site.pages["/b"] = refresh(0, f"http://other.test:{site.port}/c")
    site.pages["/c"] = refresh(600, "/idle", article("Bees cluster."))
    assert "Bees cluster." in page.read(f"{site.link}/a")
    assert [request.headers.get("Cookie") for request in site.requests] == [None, "seen=1", None]


def test_a_refresh_in_a_header_is_followed(site):
    site.pages["/a"] = Response(b"<p>Wait</p>", 200, HTML | {"Refresh": "0; url=/b"})
    site.pages["/b"] = Response(article("Bees cluster.").encode(), 200, HTML)
    assert "Bees cluster." in page.read(f"{site.link}/a")


def test_a_link_on_a_line_of_its_own_is_kept(site):
    html = article("Bees cluster.").replace("</article>", "<p><a href='/m'>Map</a></p></article>")
    site.pages["/"] = Response(html.encode(), 200, HTML)
    assert f"[Map]({site.link}/m)" in page.read(site.link)


def test_a_refresh_is_checked_like_the_link(site):
    site.pages["/"] = refresh(0, f"http://inside.test:{site.port}/in")
    assert fault_of(page.read, site.link) is FileFault.NOT_PUBLIC
    assert [request.path for request in site.requests] == ["/"]


def test_lists_of_links_in_the_text_are_kept(site):
    items = "".join(f"<li><a href='/{n}'>{n} [1]</a></li>" for n in ("Smoker", "Veil", "Frames"))
    cell = "<div><ul><li><a href='/ada'>Ada</a></li><li><a href='/bo'>Bo</a></li></ul></div>"
    more = (
        f"<p>Buy these:</p><ul>{items}</ul><table><tr><th>Founders</th><td>{cell}</td></tr></table>"
    )
    html = article("Bees cluster.").replace("</article>", f"{more}</article>")
    site.pages["/"] = Response(html.replace("<nav>", "<nav><li>").encode(), 200, HTML)
    text = page.read(site.link)
    assert f"- [Smoker \\[1\\]]({site.link}/Smoker)\n- [Veil" in text
    assert f"[Bo]({site.link}/bo)" in text
    assert "Menu" not in text


@pytest.mark.parametrize(
    "head",
    [
        '<meta property="og:description" content="How to..."><meta property="og:type" '
        'content="video.other"><script>var r = {"videoDetails":{"videoId":"a","title":"Hives",'
        '"shortDescription":"How to wrap them.","author":"Bee Lab"},"more":1};</script>',
        '<script type="application/ld+json">{"@graph":[{"@type":"PodcastEpisode","name":"Hives",'
        '"description":"How to wrap them.","partOfSeries":{"name":"Bee Lab"}}]}</script>',
        '<meta property="og:video" content="/v"><meta property="og:title" content="Hives">'
        '<meta name="author" content="Bee Lab">'
        '<meta name="description" content="How to wrap them.">',
    ],
    ids=["player", "schema.org", "open graph"],
)
def test_a_video_or_podcast_keeps_its_title_author_and_description(site, head):
    html = f"<html><head><title>Tube</title>{head}</head><body><div id='app'></div></body></html>"
    site.pages["/"] = Response(html.encode(), 200, HTML)
    assert page.read(site.link).startswith("# Hives\n\nBy Bee Lab\n\nHow to wrap them.\n\n(This is")


def test_a_linked_pdf_says_that_its_scanned_pages_are_missing(site):
    site.pages["/"] = Response(
        pdf("Lease", receipt("Deposit")), 200, {"Content-Type": "application/pdf"}
    )
    assert page.read(site.link).startswith("## Page 1\n\nLease\n\n(Some pages are scanned")


@pytest.mark.parametrize(
    "path",
    [
        "/sign-in/Zk3v9QbT7xLm2PaW8dRc5YhN1sE",
        "/users/confirmation?confirmation_token=abcdef",
        "/accounts/reset/MQ/c7k2p1-9f8e7d6c5b4a39281706f5e4d3c2b1a0/",
        "/__/auth/action?mode=resetPassword&oobCode=xyz",
        "/auth/v1/verify?token=pkce_1&type=magiclink",
        "/unsubscribe?email=dana@example.org",
        "/booking/cancel/3f2504e0-4f89-41d3-9a0c-0305e82c3301",
    ],
)
def test_a_link_that_acts_is_left_unopened_also_behind_a_redirect(site, path):
    site.pages["/out"] = Response(b"", 302, {"Location": path})
    assert fault_of(page.read, site.link + path) is FileFault.ACTS
    assert fault_of(page.read, f"{site.link}/out") is FileFault.ACTS
    assert [request.path for request in site.requests] == ["/out"]


@pytest.mark.parametrize(
    "path",
    [
        "/docs/git-reset",
        "/blog/how-to-reset-a-password-in-2027-3f2a9c1b7d4e",
        "/login?next=/pricing",
        "/watch?v=dQw4w9WgXcQ&si=Zk3v9QbT7xLm2PaW",
        "/content/3f2504e0-4f89-41d3-9a0c-0305e82c3301?accessToken=Zk3v9QbT7xLm2PaW",
        "/wiki/Confirmation_bias?utm_source=newsletter-2027",
        "/2027/01/cancel-culture?fbclid=Zk3v9QbT7xLm2PaW8dRc&utm_id=a1b2c3d4e5f6a7",
    ],
)
def test_a_page_that_only_sounds_like_an_action_is_copied(path):
    assert not action_links.acts(f"https://news.test{path}")


@pytest.mark.parametrize(
    "target", ["http://inside.test:{}/", "http://127.0.0.1:{}/", "ftp://a.test"]
)
def test_a_redirect_is_checked_like_the_link(site, target):
    site.pages["/out"] = Response(b"", 302, {"Location": target.format(site.port)})
    assert fault_of(page.read, f"{site.link}/out") is FileFault.NOT_PUBLIC
    assert [request.path for request in site.requests] == ["/out"]


def test_a_certificate_must_be_for_the_name_although_we_connect_by_address(
    site, tmp_path, monkeypatch
):
    pem = tmp_path / "site.pem"
    make = (
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=a -addext subjectAltName=DNS:news.test"
    )
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    site.secure(pem)
    site.pages["/"] = Response(b"Sealed", 200, {"Content-Type": "text/plain"})
    trusting = partial(http_client.client, verify=ssl.create_default_context(cafile=pem))
    monkeypatch.setattr(http_client, "client", trusting)
    assert page.read(f"https://news.test:{site.port}") == "Sealed"
    monkeypatch.setattr(page, "public_addresses", lambda url: [OURS])
    with pytest.raises(TransientFailure):
        page.read(f"https://other.test:{site.port}")


def trickle():
    while True:
        time.sleep(0.05)
        yield b" "


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (Response(b"", 403), FileFault.WITHHELD),
        (Response(b"", 302, {"Location": "/"}), FileFault.WITHHELD),
        (Response(b"<html><script>go()</script></html>", 200, HTML), FileFault.NO_TEXT),
        (
            Response(gzip.compress(bytes(11 << 20)), 200, HTML | {"Content-Encoding": "gzip"}),
            FileFault.LARGE_PAGE,
        ),
    ],
)
def test_refusals(site, answer, fault):
    site.pages["/"] = answer
    assert fault_of(page.read, site.link) is fault


def test_a_page_that_never_ends_is_given_up(site, monkeypatch):
    monkeypatch.setattr(page, "FETCH_SECONDS", 0.3)
    site.pages["/"] = Response(trickle(), 200, HTML)
    assert fault_of(page.read, site.link) is FileFault.UNREACHABLE


def test_a_sites_own_fault_is_worth_another_try(site):
    site.pages["/"] = Response(b"", 503)
    with pytest.raises(TransientFailure):
        page.read(site.link)


def test_a_page_is_fetched_through_the_proxy_after_the_same_check(site, monkeypatch):
    site.pages["/a"] = Response(b"Through", 200, {"Content-Type": "text/plain"})
    with FakeProxy() as proxy:
        for name, value in http_client.proxy_variables(proxy.url, "http://localhost").items():
            monkeypatch.setenv(name, value)
        with pytest.raises(TransientFailure):  # The proxy does not lead there yet.
            page.read(f"{site.link}/a")
        proxy.hide(site)
        assert page.read(f"{site.link}/a") == "Through"
        assert fault_of(page.read, f"http://inside.test:{site.port}/a") is FileFault.NOT_PUBLIC
