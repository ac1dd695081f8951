"""Fixtures for the web app. `conftest.py` gives them to every test."""

import shutil
from contextlib import contextmanager

import httpx
import pytest

from brain.sign_ins import Kind
from brain.store.origin import ANY_TERMINAL

PHONE = {"width": 360, "height": 740}
LOCAL = "http://127.0.0.1:8420"


def link_to(install):
    return install.cli("web").stdout.splitlines()[-1]


def client_of(home, asked_in=ANY_TERMINAL, url=LOCAL, port=1):
    """An httpx client of the app in this process. With `asked_in=None` it is not signed in."""
    from starlette.testclient import TestClient

    from brain.channels.web.app import web_app

    client = TestClient(web_app(home), url, client=("127.0.0.1", port))
    if asked_in:
        client.get(f"/sign-in/{home.sign_ins.issue(Kind.LINK, asked_in)}", follow_redirects=False)
    return client


@pytest.fixture
def web(home):
    """A signed-in httpx client of the `home` fixture, with nothing running."""
    return client_of(home)


@pytest.fixture
def client(brain):
    with signed_in(brain) as client:
        yield client


@contextmanager
def signed_in(brain):
    """A signed-in httpx client of a running install."""
    link = link_to(brain)
    options = {"follow_redirects": True, "trust_env": False, "timeout": 60}
    with httpx.Client(base_url=link.partition("/sign-in")[0], **options) as client:
        client.get(link).raise_for_status()
        yield client


@pytest.fixture(scope="module")
def chromium():
    """Debian's Chromium, with a microphone that beeps. Playwright's loop ends with the module."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium")
    assert program, "Chromium is not installed. `make test` installs it."
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def page(chromium, brain):
    """A phone's page, signed in to the running `brain`. `page.goto("/search")` works.

    The test fails on a script's error, a breach of the content policy or a call to another host.
    """
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    link, faults = link_to(brain), []
    url = link.partition("/sign-in")[0]
    with chromium.new_context(base_url=url, viewport=PHONE) as context:
        ours = (url, f"blob:{url}")
        context.on("request", lambda r: r.url.startswith(ours) or faults.append(r.url))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        page = context.new_page()
        page.goto(link)
        yield page
    assert faults == []
