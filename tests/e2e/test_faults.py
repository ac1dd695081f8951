"""What the owner sees while a service or the disk fails, and after it is back."""

import os
import resource
import time
from contextlib import contextmanager

from brain.store import retry
from brain.vault.markdown.daily import entries
from tests.capture import samples
from tests.capture.sending import replies, send, wait_ok
from tests.fakes import deepgram, model, telegram
from tests.fakes.server import Hangup, Response, wait_for
from tests.fakes.telegram import OWNER

DAY = 86400


def test_a_download_is_tried_again(brain):
    brain.telegram.fail("getFile", telegram.error(502, "Bad Gateway"))
    brain.telegram.fail("download", Hangup(), Hangup())
    message = send(brain, document=brain.telegram.file(b"at last", file_name="late.txt"))
    wait_ok(brain, message)
    assert next(brain.vault.glob("attachments/*/late.txt")).read_bytes() == b"at last"


def test_a_file_over_the_limit_keeps_its_caption_and_details(brain):
    video = brain.telegram.file(bytes(21 << 20), file_name="wedding.mp4")
    message = send(brain, video=video, caption="first dance")
    wait_ok(brain, message)
    entry = entries(brain.daily)[-1].text
    assert "wedding.mp4, 21.0 MB" in entry
    assert entry.endswith("first dance")
    assert "![[" not in entry
    assert "no more than 20 MB" in replies(brain, message)[0]
    assert not brain.query("SELECT 1 FROM files WHERE step IS NOT NULL")


def test_a_speech_outage_loses_nothing_and_survives_a_restart(brain):
    brain.deepgram.outage = deepgram.error(402, "ASR_PAYMENT_REQUIRED")
    voice = send(brain, voice=brain.telegram.file(deepgram.recording("buy stamps")))
    video = send(brain, video=brain.telegram.file(deepgram.recording("hello")), caption="our dog")
    assert "will follow. The Deepgram account has no" in brain.telegram.wait_reply(voice)["text"]
    assert next(brain.vault.glob("attachments/*/*.ogg")).read_bytes().endswith(b"buy stamps")
    # A caption is worth filing without its transcript. The voice note alone says nothing.
    wait_ok(brain, video)
    assert not brain.model.asked(".ogg")
    brain.kill("bot")
    brain.deepgram.outage = None
    send(brain, "/retry")
    wait_ok(brain, voice)
    assert "It used to read" in brain.model.wait_asked("> hello").context
    assert "buy stamps" in brain.daily
    assert "No transcript" not in brain.daily
    assert sum("will follow" in text for text in replies(brain, voice)) == 1


def test_a_private_address_is_not_fetched(brain):
    with samples.Site() as site:
        link = [{"type": "url", "offset": 0, "length": len(site.url)}]
        wait_ok(brain, send(brain, site.url, entities=link))
    assert not site.requests
    assert "not a public web address" in entries(brain.daily)[-1].text


def test_one_failing_message_is_set_aside_and_blocks_no_other(brain):
    brain.model.on("poison", model.error(400, "invalid_request_error"))
    poison = send(brain, "poison")
    wait_ok(brain, send(brain, "harmless"))
    assert "could not file it" in brain.telegram.wait_reply(poison)["text"]
    failures = "SELECT failures FROM entries WHERE text = 'poison'"
    send(brain, "/retry")
    wait_for(lambda: brain.query(failures)[0][0] > retry.REPORT_AT)
    brain.model.on("poison", "OK")
    send(brain, "/retry")
    wait_ok(brain, poison)
    assert len(replies(brain, poison)) == 2


def test_what_failed_in_an_outage_is_filed_together_once_the_model_is_back(brain):
    brain.model.outage = model.error(500)
    for number in range(4):
        last = send(brain, f"outage {number}")
    wait_for(lambda: brain.query("SELECT count(*) FROM entries WHERE failures") == [(4,)], 60)
    brain.model.outage = None
    wait_ok(brain, last)
    wait_for(lambda: not brain.query("SELECT 1 FROM entries WHERE filed < revision"))
    answered = "SELECT count(*) FROM turns WHERE state = 'answered' AND prompt LIKE '%outage%'"
    assert brain.query(answered)[0][0] <= 2


def test_a_backlog_is_filed_in_order_under_its_dates_in_a_few_turns(brain):
    start, asked, texts = int(time.time()) - 3 * DAY, len(brain.model.asks), []
    with brain.telegram.changed:
        for number in range(30):
            texts.append(f"backlog {number}.")
            date = start + number // 15 * DAY + number
            if number % 10 == 3:
                voice = brain.telegram.file(deepgram.recording(texts[-1]))
                last = send(brain, voice=voice, date=date)
            else:
                last = send(brain, texts[-1], date=date)
    wait_ok(brain, last)
    prompts = [ask.prompt for ask in brain.model.asks[asked:]]
    assert sorted(texts, key="".join(prompts).index) == texts
    assert len(prompts) <= 5
    for text in (texts[0], texts[-1]):
        (note,) = (n for n in brain.vault.glob("daily/*.md") if text in n.read_text())
        assert note.stem < time.strftime("%F", time.gmtime(time.time() - DAY / 2))
        header = next(line for line in "\n".join(prompts).splitlines() if text in line)
        assert note.stem in header


def test_a_send_waits_as_long_as_telegram_asks(brain):
    tries = []

    def flood(message):
        tries.append(time.monotonic())
        return len(tries) == 1 and telegram.error(429, "Too Many Requests", retry_after=2)

    brain.telegram.before["sendMessage"] = flood
    message = send(brain, "flooded")
    wait_ok(brain, message)
    del brain.telegram.before["sendMessage"]
    assert tries[1] - tries[0] >= 2
    assert replies(brain, message) == ["OK"]


def test_a_resend_is_marked_only_after_an_unknown_outcome(brain):
    brain.telegram.fail("sendMessage", Response(b"<html>502 Bad Gateway</html>", 502))
    refused = send(brain, "not taken")
    wait_ok(brain, refused)
    brain.telegram.fail("sendMessage", telegram.LOSE_ANSWER)
    unknown = send(brain, "perhaps taken")
    brain.telegram.wait(lambda: len(replies(brain, unknown)) == 2)
    assert replies(brain, refused) == ["OK"]
    assert "may have had this message already" in replies(brain, unknown)[1]
    assert len(brain.model.asked("not taken")) == len(brain.model.asked("perhaps taken")) == 1


def test_a_refused_format_is_sent_as_plain_text_with_its_addresses(brain):
    table = "| Who | When |\n|-|-|\n| Dana | July |"
    brain.model.on("in style", f"**Plan**, see [this](https://a.test/b)\n\n{table}")
    styled = brain.telegram.wait_reply(send(brain, "in style"))
    assert styled["text"] == "Plan, see this (a.test)\n\nWho  | When\n-----+-----\nDana | July"
    assert [entity["type"] for entity in styled["entities"]] == ["bold", "text_link", "pre"]
    brain.telegram.fail("sendMessage", telegram.error(400, "Bad Request: ENTITIES_TOO_LONG"))
    plain = brain.telegram.wait_reply(send(brain, "in style again"))
    assert (plain["text"], plain.get("entities")) == (f"{styled['text']}\nhttps://a.test/b", None)


@contextmanager
def full_disk(brain):
    """No write of the bot's to any file succeeds."""
    bot = brain.pid("bot")
    before = resource.prlimit(bot, resource.RLIMIT_FSIZE)
    resource.prlimit(bot, resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.prlimit(bot, resource.RLIMIT_FSIZE, before)


def test_with_a_full_disk_the_update_stays_with_telegram(brain):
    polls, reactions = (brain.telegram.calls[name] for name in ("getUpdates", "setMessageReaction"))
    wait_for(lambda: not brain.query("SELECT 1 FROM outbox WHERE sent_at IS NULL"))
    with full_disk(brain):
        served = len(polls)
        message = send(brain, "no room")
        brain.telegram.wait(lambda: len(polls) >= served + 2)
        assert [update["message"] for update in brain.telegram.pending] == [message]
        assert message["message_id"] not in [reaction["message_id"] for reaction in reactions]
    wait_ok(brain, message)
    assert brain.daily.count("no room") == 1


def test_a_note_that_cannot_be_written_delays_its_entry_and_says_so(brain):
    obstacle = brain.vault / "daily/2020-06-01.md"
    obstacle.mkdir(parents=True)
    message = send(brain, "nowhere to go", date=1591012800)
    brain.telegram.wait_sent("cannot add it to the daily note yet")
    obstacle.rmdir()
    wait_ok(brain, message)
    assert obstacle.read_text().count("nowhere to go") == 1


def test_another_poller_is_reported_once(brain):
    conflict = telegram.error(409, "Conflict: terminated by other getUpdates request")
    brain.telegram.fail("getUpdates", conflict, conflict)
    wait_ok(brain, send(brain, "ends the poll"))
    wait_ok(brain, send(brain, "after the conflict"))
    assert sum("Another program" in sent["text"] for sent in brain.telegram.sent) == 1


def test_a_revoked_token_stops_the_service_with_the_reason(install):
    install.start().telegram.token = "123456:another"
    install.telegram.say("ends the poll")
    assert install.process.wait(60) == os.EX_CONFIG
    assert "Check TELEGRAM_BOT_TOKEN" in install.log


def test_an_update_that_cannot_be_read_is_kept_and_blocks_no_other(brain):
    telegram = brain.telegram
    with telegram.changed:  # So that they come in one batch.
        searched = telegram.say("/search \ud83d")
        telegram.say("from the far future", date=10**15)
        telegram.push(
            message={"from": {"id": OWNER}, "chat": {"id": OWNER}, "text": "no id or date"}
        )
        telegram.push(callback_query={"from": "nobody", "message": 5})
        milk = send(brain, "buy milk")
    wait_ok(brain, milk)
    telegram.wait_reply(searched)
    assert all(text in brain.daily for text in ("from the far future", "no id or date", "buy milk"))


def test_a_refused_message_is_reported_once_and_sent_by_retry(brain):
    telegram, seen = brain.telegram, len(brain.telegram.sent)
    brain.model.on("say something odd", "Something odd.")
    telegram.fail("sendMessage", Response({"ok": False, "description": "Bad Request: odd"}, 400))
    send(brain, "say something odd")
    telegram.wait_sent("I could not deliver a message", after=seen)
    assert (
        "✓ Queue: nothing is overdue; not delivered in the last day: 1"
        in brain.cli("doctor").stdout
    )
    telegram.say("/retry")
    telegram.wait_sent("Something odd.", after=seen)
