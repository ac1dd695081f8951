"""What `/capture` takes, and what the chat shows, with no browser."""

import asyncio
import re
import socket
import subprocess
import time

import pytest

from brain.capture.spool import Spool
from brain.channels.delivery import Delivery
from brain.channels.web import idle
from brain.channels.web.chat import capture
from brain.channels.web.history import PAGE_ITEMS
from brain.channels.web.markup import message_html
from brain.channels.web.waking import WEB, Waker
from brain.routines.doctor.report import Report
from brain.sign_ins import Kind
from brain.store import Bell
from brain.store.approvals import Approvals
from brain.store.entries import Entries
from brain.store.origin import ANY_TERMINAL, Address, Trust
from brain.store.outbox import Button, Outbox
from brain.store.requests import Requests
from brain.store.turns import JOBS, Turns
from brain.text.wikilinks import with_app_links
from tests.browser import client_of
from tests.install import BRAIN

CHAT = Address(WEB, 0)


def entries(home):
    home.daily_writer.write()
    return Entries(home.store).unfiled()


def test_a_message_is_stored_once_under_the_time_it_was_written(home, web, now):
    now.at = time.time()
    form = {"key": "k", "text": "Строка\r\nдва", "age": "86400"}
    for _ in range(2):
        assert web.post("/capture", data=form, files={"file": ("../a.txt", b"a")}).json()["saved"]
    (entry,) = entries(home)
    assert entry.text.endswith("a.txt]]\n\nСтрока\nдва")
    assert (entry.sent_at, entry.trust) == (now.at - 86400, Trust.OUTSIDE)
    assert len(list(Spool(home.store).folder.iterdir())) == 1


def test_an_edit_takes_its_message_s_place_but_not_at_a_token_s_word(home, web):
    web.post("/capture", data={"text": "At five"})
    (number,) = re.findall(r'data-edits="(\d+)"', web.get("/chat").text)
    web.post("/capture", data={"text": "At six", "edits": number})
    token = {"authorization": f"Bearer {home.sign_ins.issue(Kind.TOKEN, ANY_TERMINAL)}"}
    client_of(home, None).post("/capture", data={"text": "Never", "edits": number}, headers=token)
    assert [entry.text for entry in entries(home)] == ["At six", "Never"]
    page = web.get("/chat").text
    assert [page.count(words) for words in ("At five", "At six", "data-edits")] == [0, 1, 1]


def test_a_token_runs_no_command_and_has_none_of_the_owners_rights(home, web):
    token = {"authorization": f"Bearer {home.sign_ins.issue(Kind.TOKEN, ANY_TERMINAL)}"}
    client_of(home, None).post("/capture", data={"text": "/web"}, headers=token)
    web.post("/capture", data={"text": "/status"})
    web.post("/capture", data={"text": "Mine"})
    assert [(e.text, e.trust) for e in entries(home)] == [("/web", 0), ("Mine", 1)]
    assert [each.name for each in Requests(home.store).waiting(Bell.COMMANDS)] == ["status"]


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ({"content": "Buy milk"}, 400, "as `text`"),
        ({"json": {"text": "Buy milk"}}, 400, "as `text`"),
        ({"data": {"text": "Mine"}, "files": {"photo": ("a.jpg", b"a")}}, 400, "as `file`"),
        ({"data": {"text": "Mine", "file": "a.jpg"}}, 400, "as `file`"),
        ({"files": {"file": ("a.jpg", b"")}}, 400, "a.jpg is empty"),
        ({"data": {"text": "a" * 1_000_001}}, 400, "limit of 1,000,000"),
        ({"files": [("file", ("a", b"a"))] * 51}, 400, "up to 50 files"),
        ({"data": {"text": "a"}, "headers": {"content-length": f"{2**30}"}}, 413, "Too Large"),
    ],
    ids=range(8),
)
def test_what_would_not_be_kept_whole_is_refused(home, web, options, status, words):
    answer = web.post("/capture", **options)
    assert (answer.status_code, words in answer.text, entries(home)) == (status, True, [])


def test_a_full_disk_asks_for_another_try(home, web):
    Spool(home.store).folder.symlink_to("/dev/full")
    assert web.post("/capture", files={"file": ("a.txt", b"a")}).status_code == 507
    assert entries(home) == []


def test_a_link_ends_before_the_sentence_does():
    text = "See https://a.org/x_(y), (https://b.org/z) or https://c.org."
    assert capture._LINK.findall(text) == [
        "https://a.org/x_(y)",
        "https://b.org/z",
        "https://c.org",
    ]


def test_the_chat_shows_alerts_edits_drafts_and_earlier_pages(home, web):
    outbox = Outbox(home.store)
    for number in range(PAGE_ITEMS):
        home.alerts.tell(f"Alert {number}.")
    first = outbox.send(CHAT, "Before", buttons=[[Button("Old", "help")]])
    outbox.send(CHAT, "After", replaces=first)
    asyncio.run(Delivery(home.store, home.i18n, home.alerts, web.app.state.channel).send_all())
    turns = Turns(home.store)
    turns.show_draft(turns.open("Hi", CHAT, Trust.OWNER), "So **far** [[Unfin")
    text = web.get("/chat").text
    assert re.findall("Before|>Old<|After|Alert [01]\\.|Unfin", text) == ["Alert 1.", "After"]
    assert "So <strong>far</strong>" in text
    earlier = web.get(re.search(r"/chat\?before=[\d.]+", text)[0]).text
    assert re.findall(r"Alert \d+", earlier) == ["Alert 0"]
    assert "Alert" not in web.get("/offline").text


def test_unread_messages_are_counted_worded_and_opened_at(home, web):
    home.alerts.tell("Old.")
    web.get("/chat")
    Outbox(home.store).send(CHAT, "⏰ **Call** [[crm/Ann|Ann]] & 1 < 2\n\nLate\\.")
    unread = web.get("/chat/unread").json()
    assert (unread["count"], unread["latest"][0]["text"]) == (1, "⏰ Call Ann & 1 < 2 · Late.")
    assert re.findall("Old|New messages|Call", web.get("/chat").text) == [
        "Old",
        "New messages",
        "Call",
    ]
    assert web.get("/chat/unread").json() == {"count": 0, "latest": []}


def test_a_page_words_an_error_in_the_owners_language(home, web):
    home.i18n.follow("ru")
    assert "2027-01-31" in (text := web.get("/search?since=x").text)
    assert "takes a day" not in text


def test_a_file_of_the_chat_is_served_only_to_its_reader(home, web):
    (made := home.settings.runtime_dir / "made.ics").write_text("Made")
    mine, other = (
        Outbox(home.store).send(to, "", file=str(made)) for to in (CHAT, Address(WEB, 7))
    )
    assert web.get(f"/chat/file/{mine}").text == "Made"
    assert web.get(f"/chat/file/{other}").status_code == 404


def test_a_page_s_button_that_makes_a_file_links_to_it(web):
    answer = web.post("/press", data={"command": "graph Home", "next": "/devices"})
    assert web.get(re.search(r"/chat/file/\d+", answer.text)[0]).content.startswith(b"\x89PNG")


def test_with_no_bot_a_job_s_question_is_answered_here(home, web):
    turn, approvals = Turns(home.store, JOBS).open("Hi", ANY_TERMINAL, 1), Approvals(home.store)
    asked = approvals.add(turn, {"allow": "Allow"}, takes_words=False)
    button = Button("Allow", f"answer {asked} 0")
    row = Outbox(home.store).send(ANY_TERMINAL, "May I?", buttons=[[button]], approval=asked)
    assert button.command in web.get("/chat").text
    web.post("/chat/press", data={"command": button.command, "message": row})
    assert approvals.get(asked).answer == "allow"
    assert button.command not in web.get("/chat").text


def test_with_no_bot_a_red_report_and_a_failed_unit_are_told_here(home, web):
    home.doctor.send_daily(Report(False, "The disk is nearly full.", ()))
    given = {"VAULT_PATH": home.vault.root, "RUNTIME_DIR": home.settings.runtime_dir}
    env = given | {"MONITOR_UNIT": "brain-sync.service", "HOME": home.vault.root.parent}
    subprocess.run([BRAIN, "unit", "alert"], env=env, cwd=env["HOME"], check=True)
    assert '<b class="unread">2</b>' in web.get("/devices").text
    assert re.search("(?s)nearly full.*brain-sync.service", web.get("/chat").text)
    assert '<b class="unread"></b>' in web.get("/devices").text


def test_a_message_stays_text():
    html = message_html("<b onclick=x>![a](http://e.org/i) [b](javascript:x) http://e.org/?a&b.")
    assert re.findall("<[^>]*>", html) == [
        *("<p>", '<a href="http://e.org/i">', "</a>"),
        *('<a href="http://e.org/?a&amp;b">', "</a>", "</p>"),
    ]


def test_names_of_notes_become_links_to_the_app(home, web):
    text = "[[people/Ana (1)#Work|Ana]] `a b.md` `[[x]]` `/etc/a.md`\n| [[y]] |"
    assert with_app_links(text, "https://b.org") == (
        "[Ana](https://b.org/go?to=people/Ana%20%281%29) [a b\\.md](https://b.org/go?to=a%20b.md)"
        " `[[x]]` `/etc/a.md`\n| [[y]] |"
    )
    places = [web.get(f"/go?to={to}", follow_redirects=False) for to in ("home", "No such")]
    assert [each.headers["location"] for each in places] == [
        "/note/MOC/Home.md",
        "/search?q=No%20such",
    ]


def test_the_app_ends_when_idle_and_is_called_for_work_that_it_left(home, web, monkeypatch):
    monkeypatch.setattr(idle, "IDLE_SECONDS", 0)
    asyncio.run(idle.Idle(web.app).wait(lambda: False))
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(idle.Idle(web.app).wait(lambda: True), 0.1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        waker = Waker(home.store, lambda: listener.getsockname()[1])
        waker.tend(0)
        with pytest.raises(BlockingIOError):
            listener.accept()
        web.post("/capture", files={"file": ("a.txt", b"a")})
        waker.tend(0)
        listener.accept()[0].close()
