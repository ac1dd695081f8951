"""Capture and delivery, through a channel that is neither Telegram nor a real terminal."""

import asyncio
import time
from dataclasses import replace

import pytest

from brain.capture.fetcher import Fetcher
from brain.capture.files import Files
from brain.capture.message import Attachment, Message
from brain.capture.speech import Transcript
from brain.channels.capabilities import ChannelName
from brain.channels.delivery import MAX_REPEATS, Delivery
from brain.channels.protocol import NotSent, PerhapsSent, Refused
from brain.commands.retry_all import retry_all
from brain.readers.faults import FileFault, TransientFailure
from brain.routines.doctor.checks import Checks
from brain.routines.pruning import prune
from brain.store.origin import ANY_TERMINAL, Address
from brain.store.outbox import Outbox
from brain.store.table import KEEP_DAYS
from brain.vault.journal import AGENT

PARTNER = Address(ChannelName.TERMINAL, 7)


class Pager:
    """It takes ten letters at a time. `faults` says how the chats that fail do so."""

    name = ChannelName.TERMINAL

    def __init__(self):
        self.shown, self.faults = [], {}

    def serves(self, chat):
        return True

    def count_parts(self, message):
        return -(-len(message.text) // 10)

    async def send(self, message, part):
        if fault := self.faults.get(message.chat):
            raise fault
        self.shown.append((message.chat, message.text[10 * part :][:10]))

    async def download(self, source):
        return source.encode()

    def text(self, to):
        return "".join(text for chat, text in self.shown if chat == to.chat)


@pytest.fixture
def pager():
    return Pager()


@pytest.fixture
def deliver(home, pager):
    return lambda: asyncio.run(Delivery(home.store, home.i18n, home.alerts, pager).send_all())


def queue_check(home):
    return Checks(home.settings, home.store, home.i18n, home.owners).queue()


def test_a_recording_is_downloaded_transcribed_and_shown_by_its_own_channel(home, pager, deliver):
    async def transcribe(recording, speakers):
        return Transcript(f"heard {recording.read_text()}")

    async def fetch():
        fetcher = Fetcher(
            home.store, home.vault, home.i18n, pager.name, pager.download, transcribe, home.owners
        )
        while not Outbox(home.store).count_queued(pager.name):
            await fetcher.step()

    for origin, source in ((Address(ChannelName.TELEGRAM, 1), "theirs"), (PARTNER, "our audio")):
        voice = Attachment(source=source, identity=source, kind="voice", speech=True)
        message = Message(
            origin=origin, id=1, sent_at=time.time(), kind="voice", attachments=[voice]
        )
        home.intake.accept(source, message)
    asyncio.run(fetch())
    deliver()
    home.daily_writer.write()
    assert pager.shown == [(7, "heard our "), (7, "audio")]
    assert home.vault.peek(home.vault.daily_note(home.clock.today())).count("heard") == 1


def test_a_chat_that_is_down_keeps_its_order_and_holds_up_no_other(home, now, pager, deliver):
    pager.faults[7] = NotSent("down")
    for to, text in ((PARTNER, "one"), (PARTNER, "two"), (ANY_TERMINAL, "other")):
        Outbox(home.store).send(to, text)
    deliver()
    pager.faults, now.at = {}, time.time() + 60
    deliver()
    assert pager.shown == [(0, "other"), (7, "one"), (7, "two")]


@pytest.mark.parametrize("fault", [Refused("blocked"), PerhapsSent("blocked"), KeyError("blocked")])
def test_what_cannot_be_delivered_is_told_once_and_then_pruned(home, now, pager, deliver, fault):
    pager.faults[7], now.at = fault, time.time()
    for text in ("one", "two"):
        Outbox(home.store).send(PARTNER, text)
    for _ in range(2 * (MAX_REPEATS + 1)):
        deliver()
        now.at += 60
    assert pager.text(ANY_TERMINAL).count("I could not deliver a message to chat 7") == 1
    assert queue_check(home) == "nothing is overdue; not delivered in the last day: 2"
    now.at += 2 * 86400
    assert queue_check(home) == "nothing is overdue"
    home.writer("test", AGENT).create("A.md", "Pruning counts its days from the journal.")
    for _ in range(KEEP_DAYS):
        now.at += 86400
        prune(home.store, home.vault)
    assert home.store.rows("SELECT * FROM outbox") == []


def test_a_refused_notice_causes_no_other_and_retry_sends_all(home, pager, deliver):
    pager.faults[0] = Refused("blocked")
    Outbox(home.store).send(ANY_TERMINAL, "one")
    deliver()
    pager.faults = {}
    assert retry_all(home.store) == 2
    deliver()
    assert pager.text(ANY_TERMINAL).startswith("oneI could not deliver")


def test_a_recording_is_transcribed_however_long_the_outage_lasted(home, now, pager):
    now.at = time.time()
    over_at = now.at + 3 * 86400

    async def transcribe(recording, speakers):
        if now.at < over_at:
            raise TransientFailure(FileFault.DEEPGRAM_CREDIT)
        return Transcript("heard at last")

    voice = Attachment(source="audio", identity="audio", kind="voice", speech=True)
    message = Message(origin=PARTNER, id=1, sent_at=now.at, kind="voice", attachments=[voice])
    entry = home.intake.accept("voice", message)
    parts = (home.store, home.vault, home.i18n, pager.name, pager.download)
    while now.at < over_at + 86400:
        asyncio.run(Fetcher(*parts, transcribe, home.owners).drain())
        now.at += 4 * 3600
    assert Files(home.store).of_entry(entry)[0].transcript == "heard at last"


def test_a_channel_words_its_own_remarks_in_the_readers_language(home, pager):
    settings = home.settings.model_copy(update={"allowed_user_ids": (111, 222)})
    home = replace(home, settings=settings)
    pager.name, languages = ChannelName.TELEGRAM, []
    for number, language in ((111, "tr"), (222, "ru")):
        with home.owners.serving(chat := Address(pager.name, number)):
            home.i18n.follow(language)
        Outbox(home.store).send(chat, "Hello")

    async def send(message, part):
        languages.append(home.i18n.language)

    pager.send = send
    asyncio.run(Delivery(home.store, home.i18n, home.alerts, pager).send_all())
    assert languages == ["tr", "ru"]
