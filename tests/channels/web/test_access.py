"""Who gets in, and what a request can reach."""

import os
import socket
import time

import pytest
from starlette.routing import Route

from brain.channels.capabilities import ChannelName
from brain.channels.web.callers import MAX_FAILURES, user_of
from brain.home import Home
from brain.sign_ins import Kind
from brain.store.origin import ANY_TERMINAL, Address
from tests.browser import LOCAL, client_of

PUBLIC = "https://brain.example.org"
ADMIN, PARTNER = Address(ChannelName.TELEGRAM, 1), Address(ChannelName.TELEGRAM, 2)


def with_settings(home, **values):
    return Home(home.settings.model_copy(update=values), home.store, home.vault)


def test_without_a_cookie_only_a_few_addresses_answer_and_a_token_opens_none(home):
    stranger = client_of(home, None)
    stranger.headers["authorization"] = f"Bearer {home.sign_ins.issue(Kind.TOKEN, ANY_TERMINAL)}"
    answered = {
        route.path
        for route in stranger.app.routes
        if isinstance(route, Route)
        for method in route.methods
        if stranger.request(method, route.path_format).status_code != 401
    }
    assert answered == {"/capture", "/manifest.json", "/offline", "/worker.js"}
    assert stranger.get("/static/%2e%2e/guard.py").status_code == 404


def test_a_link_works_once_and_soon_and_no_preview_uses_it_up(home, now):
    now.at = time.time()
    link, late = (home.sign_ins.link(ANY_TERMINAL) for _ in range(2))
    first, second = client_of(home, None), client_of(home, None)
    assert second.head(link).status_code == 401
    assert second.get(link, headers={"user-agent": "Discordbot/2.0"}).status_code == 401
    assert "httponly" in first.get(link).history[0].headers["set-cookie"].lower()
    assert (first.get(link).status_code, second.get(link).status_code) == (200, 401)
    now.at += 601
    assert second.get(late).status_code == 401
    kept = "".join(value for (value,) in home.store.rows("SELECT name || value FROM facts"))
    assert first.cookies["brain-8420"] not in kept
    for days, status in ((89, 200), (89, 200), (91, 401)):
        now.at += days * 86400
        assert first.get("/chat").status_code == status


def test_guessing_locks_out_only_the_guesser_and_only_for_a_minute(home, now):
    now.at, client = time.time(), client_of(home, None)

    def status(link, caller):
        return client.get(link, headers={"x-forwarded-for": caller}).status_code

    tries = [status("/sign-in/guess", f"{n}, a") for n in range(MAX_FAILURES + 1)]
    assert tries == [401] * MAX_FAILURES + [429]
    assert status("/sign-in/guess", "b") == 401
    now.at += 60
    assert status(home.sign_ins.link(ANY_TERMINAL), "a") == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://127.0.0.1:8421"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
        {"origin": LOCAL, "sec-fetch-site": "cross-site"},
    ],
)
@pytest.mark.parametrize("path", ["/press", "/chat/press", "/capture", "/devices"])
def test_another_origin_can_change_nothing(web, path, headers):
    assert web.post(path, data={"text": "Hi"}, headers=headers).status_code == 403


def test_only_our_hosts_are_served_and_a_cookie_holds_for_one(home):
    home = with_settings(home, web_url=PUBLIC)
    local, public = client_of(home), client_of(home, url=PUBLIC)
    assert public.get("/chat").status_code == 200
    for host in ("rebound.example.org", "127.0.0.1.example.org", "brain.example.org:8443"):
        assert local.get("/chat", headers={"host": host}).status_code == 421
    moved = {"cookie": f"__Host-brain={local.cookies['brain-8420']}"}
    assert client_of(home, None, PUBLIC).get("/chat", headers=moved).status_code == 401


def test_a_sign_in_is_its_owners_and_ends_with_their_leave(home):
    home = with_settings(home, allowed_user_ids=(1, 2))
    admin, partner = client_of(home, ADMIN), client_of(home, PARTNER)
    admin.post("/capture", data={"text": "A surprise party"})
    assert "surprise" in admin.get("/chat").text
    assert "surprise" not in partner.get("/chat").text
    partner.post("/devices", data={"action": "all"})
    assert (admin.get("/chat").status_code, partner.get("/chat").status_code) == (200, 401)
    partner = client_of(home, PARTNER)
    home.owners.remove(home.owners.whose(PARTNER))
    assert partner.get("/chat").status_code == 401


def test_the_user_at_the_other_end_is_known_only_while_it_is_open():
    with socket.create_server(("127.0.0.1", 0)) as server:
        with socket.create_connection(server.getsockname()) as client:
            ends = client.getsockname(), server.getsockname()
            assert user_of(*ends) == os.getuid()
        assert user_of(*ends) is None


def test_a_cookie_on_loopback_holds_only_for_the_user_who_signed_in(home):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        url = f"http://127.0.0.1:{address[1]}"
        with socket.create_connection(address) as one, socket.create_connection(address) as two:
            cookies = client_of(home, url=url, port=one.getsockname()[1]).cookies
            same, unknown = (
                client_of(home, None, url, two.getsockname()[1]),
                client_of(home, None, url),
            )
            same.cookies = unknown.cookies = cookies
            assert (same.get("/chat").status_code, unknown.get("/chat").status_code) == (200, 401)


def test_no_path_leads_outside_the_vault_or_into_a_dot_folder(home, web):
    root = home.vault.root
    (root / ".obsidian").mkdir(exist_ok=True)
    for file in (root / ".obsidian/keys.json", root / ".env", root.parent / "outside.txt"):
        file.write_text("secret")
    (root / "out.txt").symlink_to(root.parent / "outside.txt")
    (root / "settings").symlink_to(root / ".obsidian")
    for path in (
        *("%2e%2e/outside.txt", "..%2foutside.txt", f"{root.parent}/outside.txt", "out.txt"),
        *(".obsidian/keys.json", "settings/keys.json", ".ENV", "a%00b", "x" * 5000, "goals", ""),
    ):
        assert web.get(f"/file/{path}").status_code == 404, path
    assert web.get("/file/MEMORY.md").status_code == 200


@pytest.mark.parametrize("name", ["a.html", "a.svg", "a.js", "a.css", "a.xhtml", "a.pdf", "a"])
def test_an_attachment_cannot_run(home, web, name):
    (home.vault.root / name).write_text("<script>alert(1)</script>")
    headers = web.get(f"/file/{name}").headers
    assert headers["content-type"] in ("application/octet-stream", "image/svg+xml")
    assert headers["content-disposition"].startswith("attachment")
    assert headers["content-security-policy"].startswith("sandbox;")
    assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize(
    "given", ["//example.org", "/\\example.org", "https://example.org", "/\t/a"]
)
def test_a_button_leads_back_only_to_this_site(web, given):
    answer = web.post("/press", data={"command": "help", "next": given}, follow_redirects=False)
    assert answer.headers["location"] == "/"
