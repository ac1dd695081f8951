"""Signing in, capture and chat, in Chromium under `brain run` with no Telegram."""

import os
import signal
import subprocess
import threading

import pytest
from playwright.sync_api import expect

from tests.fakes.model import tool
from tests.fakes.server import wait_for
from tests.install import Install, children, command_line


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Install(tmp_path_factory.mktemp("web"), TELEGRAM_BOT_TOKEN="") as install:
        install.start()
        assert not any("web" in command_line(pid)[-1:] for pid in children(install.process.pid))
        yield install


def say(page, text):
    page.get_by_role("textbox", name="Message").fill(text)
    page.get_by_role("button", name="Send").click()


def said(page, words):
    return page.locator("#log .said", has_text=words)


def test_a_message_is_filed_with_a_receipt_and_a_reminder_arrives(brain, page):
    card = tool("write_note", path="projects/Pilot.md", content="# Pilot\n\nIn July.\n")
    was_seen = threading.Event()

    def slowly(ask):
        yield "One moment.\n\n"
        was_seen.wait(30)
        yield "Filed under [[Pilot]]. <img src=x onerror=alert(1)>"

    brain.model.on("starts in July", card, slowly)
    page.goto("/chat")
    say(page, "The pilot starts in July")
    expect(page.locator("#working")).to_contain_text("One moment.")
    was_seen.set()
    reply = said(page, "Filed under Pilot. <img src=x")
    expect(reply).to_contain_text("Created projects/Pilot.md")
    expect(page.locator("#log .sent", has_text="July")).to_contain_text("Filed")
    link = reply.get_by_role("link", name="Pilot", exact=True).get_attribute("href")
    assert page.request.get(link, max_redirects=0).headers["location"] == "/note/projects/Pilot.md"
    reply.get_by_role("button", name="Undo").click()
    wait_for(lambda: not (brain.vault / "projects/Pilot.md").exists())

    brain.cli("jobs", "add", "--say", "Feed the cat", "--at", "+1s")
    said(page, "Feed the cat").get_by_role("button", name="Done").click()
    expect(page.locator("#toast")).to_have_text("Done.")
    expect(said(page, "Feed the cat").get_by_role("button")).to_have_count(0)

    # Another page looks for news every half minute, also when it is out of sight.
    page.context.grant_permissions(["notifications"])
    page.clock.install()
    page.goto("/timeline")
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    brain.cli("jobs", "add", "--say", "Feed the dog", "--at", "+1s")
    wait_for(lambda: page.request.get("/chat/unread").json()["count"])
    page.clock.run_for(30_000)
    shown = "navigator.serviceWorker.ready.then(async (w) => (await w.getNotifications())[0]?.body)"
    assert "Feed the dog" in wait_for(lambda: page.evaluate(shown))
    assert page.title().startswith("(1) Timeline")


def test_a_shared_file_is_outside_text_and_a_change_then_asks(brain, page):
    brain.write("Old.md", "Old.\n")
    brain.model.on("big.bin", tool("trash_note", path="Old.md"), "Gone.")
    page.goto("/chat")
    page.evaluate("navigator.serviceWorker.ready")
    # As Android's share sheet does.
    page.evaluate("""() => {
        const form = Object.assign(document.createElement("form"),
            {method: "post", action: "/share", enctype: "multipart/form-data"});
        form.innerHTML = '<input name=text value="From a stranger"><input type=file name=file>';
        const chosen = new DataTransfer();
        chosen.items.add(new File([new Uint8Array(21 << 20)], "big.bin"));
        form.file.files = chosen.files;
        document.body.append(form);
        form.submit();
    }""")
    expect(page.locator("#extras")).to_contain_text("big.bin")
    assert "stranger" not in brain.daily
    say(page, "Keep this")
    question = page.locator("#log .question")
    expect(question).to_contain_text("Old")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    assert "Keep this\n\n> From a stranger" in brain.daily
    assert [file.stat().st_size for file in brain.vault.rglob("big.bin")] == [21 << 20]
    question.get_by_role("button", name="Allow").click()
    expect(said(page, "Gone.")).to_contain_text("Trashed")
    expect(question).to_have_count(0)


def test_a_recording_is_sent_even_if_its_page_is_closed(brain, page):
    page.goto("/chat")
    page.get_by_role("button", name="Record", exact=True).click()
    expect(page.get_by_role("timer")).to_have_text("00:01")
    page.get_by_role("button", name="Send").click()
    expect(page.locator("#log audio")).to_have_count(1)
    page.get_by_role("button", name="Record", exact=True).click()
    wait_for(lambda: page.evaluate("queue.waiting().then((all) => all.length)"))
    page.reload()
    expect(page.locator("#log audio")).to_have_count(2)
    page.evaluate("document.querySelector('audio').play()")
    assert brain.daily.count("[voice]") == 2
    # The fake cannot hear a real recording, and the chat must say that there is no transcript.
    expect(page.locator("#log .sent", has_text="⚠️")).to_have_count(2)


def test_nothing_is_lost_or_doubled_when_the_network_or_the_server_goes(brain, page):
    page.goto("/chat")
    page.evaluate("navigator.serviceWorker.ready")
    page.context.set_offline(True)
    page.context.route("**/*", lambda route: route.abort())
    page.reload()
    expect(page.locator("#away")).to_be_visible()
    say(page, "Written in a tunnel")
    expect(page.locator("#queue")).to_contain_text("Waiting to be sent")
    page.get_by_role("textbox", name="Message").fill("Half a thought")
    page.context.unroute("**/*")
    page.context.set_offline(False)
    expect(page.locator("#log")).to_contain_text("Written in a tunnel")
    expect(page.get_by_role("textbox", name="Message")).to_have_value("Half a thought")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/capture", lose_the_answer, times=1)
    say(page, "Its answer was lost")
    expect(page.locator("#log")).to_contain_text("Its answer was lost")
    expect(page.locator("#queue li")).to_have_count(0)

    os.kill(brain.pid("web"), signal.SIGSTOP)
    say(page, "Sent into a crash")
    expect(page.locator("#queue li")).to_have_count(1)
    brain.kill("web")
    expect(page.locator("#log .sent", has_text="Sent into a crash")).to_contain_text("Filed")
    expect(page.locator("#queue li")).to_have_count(0)
    words = ("Written in a tunnel", "Its answer was lost", "Sent into a crash")
    assert [brain.daily.count(each) for each in words] == [1, 1, 1]


def test_a_token_serves_curl_and_revoking_signs_the_page_out(brain, page):
    page.goto("/devices")
    page.get_by_role("textbox").fill("Laptop")
    page.get_by_role("button", name="Make a token").click()
    header = f"Authorization: Bearer {page.locator('#token').inner_text()}"
    curl = ["curl", "-sf", "--noproxy", "*", page.url.replace("devices", "capture"), "-H", header]
    assert subprocess.call([*curl, "--form-string", "text=From a script"]) == 0
    page.goto("/chat")
    say(page, "/web")
    link = said(page, "signs you in once").get_by_role("link").get_attribute("href")
    assert "From a script" in brain.daily
    page.context.clear_cookies()
    page.goto("/chat")
    page.get_by_role("textbox", name="Paste the link").fill(link)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("/")
    page.goto("/chat")
    assert brain.cli("web", "--revoke", "all").returncode == 0
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert subprocess.call([*curl, "--form-string", "text=Too late"]) == 22
