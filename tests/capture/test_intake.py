"""From Telegram's messages to the daily note, with nothing running and nothing downloaded."""

import time
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.agent.prompts import related_notes
from brain.capture import attachments
from brain.capture.attachments import Attachments
from brain.capture.compose import Composer
from brain.capture.files import Files
from brain.channels.discord import parse as discord
from brain.channels.telegram.parse import read_message
from brain.memory.search.search import search
from brain.store.origin import ANY_TERMINAL, Trust
from brain.vault.journal import AGENT
from brain.vault.layout import NOTE_LIMIT
from brain.vault.markdown import daily
from brain.vault.markdown.active import inert
from brain.vault.names import numbered, safe_name

NOON = 1798887600  # 2027-01-02 12:00 in Berlin.
FOLDER = "attachments/2027-01-02"
ANN = {"type": "hidden_user", "sender_user_name": "Ann"}


class Chat:
    def __init__(self, home):
        self.home, self._ids, self._keys = home, count(1), count()

    def send(self, text=None, at=0, **fields):
        raw = {"message_id": next(self._ids), "date": NOON + at, "chat": {"id": 1}, **fields}
        self.deliver(raw := raw | ({"text": text} if text else {}))
        return raw

    def edit(self, raw, key=None, **fields):
        return self.deliver(raw | {"edit_date": NOON + 60} | fields, key)

    def deliver(self, raw, key=None):
        return self.home.intake.accept(key or str(next(self._keys)), read_message(raw))

    @property
    def entries(self):
        assert self.home.daily_writer.write() is None
        return [entry[1:3] for entry in daily.entries(self.home.vault.peek("daily/2027-01-02.md"))]

    @property
    def last(self):
        return self.home.store.row("SELECT * FROM entries ORDER BY id DESC")


@pytest.fixture
def chat(home):
    return Chat(home)


def file(identity, **fields):
    return {"file_id": identity, "file_unique_id": identity, **fields}


def test_a_short_text_is_never_held_or_joined(chat):
    chat.send("one")
    chat.send("two")
    assert chat.last["due_at"] <= time.time()
    assert chat.entries == [("text", "one"), ("text", "two")]


def test_a_paste_is_one_entry_that_waits_only_while_more_may_come(chat):
    chat.send("a" * 4096)
    assert chat.last["due_at"] > chat.last["received_at"]
    chat.send("b" * 2500, at=1)
    chat.send("end", at=3)
    assert chat.last["due_at"] <= time.time()
    chat.send("c" * 2500, at=4)
    chat.send("later", at=9)
    assert chat.entries == [
        ("text", "a" * 4096 + "b" * 2500 + "\nend"),
        ("text", "c" * 2500),
        ("text", "later"),
    ]


def test_an_album_is_one_entry_even_around_another_message(chat):
    chat.send(photo=[file("a")], media_group_id="g", caption="Lisbon")
    chat.send("between")
    chat.send(photo=[file("b")], media_group_id="g")
    first, second = (f"![[{FOLDER}/photo-120000{end}.jpg]]" for end in ("", "-2"))
    assert chat.entries == [("album", f"{first}\n\nLisbon\n\n{second}"), ("text", "between")]


def test_a_comment_takes_in_the_forwards_that_came_with_it(chat):
    chat.send("keep these")
    assert chat.entries == [("text", "keep these")]
    chat.send("one", forward_origin=ANN)
    chat.send("two", at=1, forward_origin=ANN)
    assert chat.last["trust"] == Trust.OUTSIDE
    chat.send("three", at=9, forward_origin=ANN)
    chat.send("four", at=9, forward_origin=ANN)
    assert chat.entries == [
        ("forward", "keep these\n\nForwarded from Ann:\n> one\n\n> two"),
        ("forward", "Forwarded from Ann:\n> three"),
        ("forward", "Forwarded from Ann:\n> four"),
    ]


def test_an_edit_changes_its_own_part_of_an_entry(chat):
    comment = chat.send("at 3")
    chat.send("news", forward_origin=ANN)
    chat.send("other", at=5)
    assert len(chat.entries) == 2
    chat.edit(comment, text="at 4")
    assert chat.entries == [("forward", "at 4\n\nForwarded from Ann:\n> news"), ("text", "other")]


def test_an_invisible_edit_changes_nothing_even_when_it_comes_again(chat):
    sent = chat.send("at 3")
    assert chat.edit(sent, key="invisible") is None
    assert chat.last["revision"] == 1
    chat.edit(sent, text="at 4")
    chat.edit(sent, key="invisible")
    assert chat.entries == [("text", "at 4")]


def test_a_live_location_is_not_filed_at_every_step(chat):
    sent = chat.send(location={"latitude": 1, "longitude": 2, "live_period": 900})
    assert chat.edit(sent, location={"latitude": 3, "longitude": 4}) is None
    assert chat.last["revision"] == 1


def test_an_edit_of_a_message_that_never_came_is_a_new_entry(chat):
    sent = chat.send("from the last bot")
    chat.edit(sent, date=NOON + 5, text="same number, new bot")
    assert [text for _, text in chat.entries] == ["from the last bot", "same number, new bot"]


def test_an_edit_fetches_only_a_file_that_is_new(chat):
    sent = chat.send(document=file("a", file_name="v1.txt"))
    chat.edit(sent, document=file("a", file_name="v1.txt", file_id="renewed"), caption="draft")
    chat.edit(sent, document=file("b", file_name="v2.txt"), caption="final")
    assert chat.home.store.value("SELECT count(*) FROM files") == 2
    assert chat.entries == [("document", f"![[{FOLDER}/v2.txt]]\n\nfinal")]


def test_a_reply_keeps_what_it_quotes(chat):
    post = chat.send("long post", forward_origin=ANN)
    photo = chat.send(photo=[file("a")])
    assert len(chat.entries) == 2
    chat.send("true", reply_to_message=post, quote={"text": "post"})
    chat.send("Porto", reply_to_message=photo)
    assert [text for _, text in chat.entries[2:]] == [
        "In reply to Ann:\n> post\n\ntrue",
        f"In reply to:\n> ![[{FOLDER}/photo-120000.jpg]]\n\nPorto",
    ]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("Отчёт 2027.pdf", "Отчёт 2027.pdf"),
        ("../../MEMORY.md", "-..-MEMORY.md"),
        (".env", "env"),
        ("a]]|#b.png", "a----b.png"),
        ("claude.local.md", "_claude.local.md"),
        ("я" * 200 + ".docx", "я" * 70 + ".docx"),
    ],
)
def test_a_file_name_is_no_path(chat, name, saved):
    chat.send(document=file("a", file_name=name))
    assert chat.entries == [("document", f"![[{FOLDER}/{saved}]]")]


@given(st.text(max_size=255) | st.text("я. %/con", max_size=255))
def test_any_name_stays_safe_with_a_number_and_a_text_version(wanted):
    name = numbered(attachments.file_name(wanted), 123) + ".md"
    assert safe_name(name) == name


def test_a_name_that_was_taken_meanwhile_is_given_up(chat):
    chat.send(document=file("a", file_name="Отчёт.txt"))
    chat.home.writer("test", AGENT).attach(f"{FOLDER}/отчёт.txt", b"theirs")
    path = Attachments(chat.home.store, chat.home.vault).place_for(
        Files(chat.home.store).get(1), b"ours"
    )
    assert path == f"{FOLDER}/Отчёт-2.txt"


@pytest.mark.parametrize(
    ("text", "harmless"),
    [
        ("![](https://a.test/p)", "!\\[](https://a.test/p)"),
        ("![[x]](https://a.test/p)", "!\\[[x]](https://a.test/p)"),
        ("<IMG src=x> <b style='a'>", "&lt;IMG src=x> &lt;b style='a'>"),
        ("![[photo.jpg]] List<int>", "![[photo.jpg]] List<int>"),
    ],
)
def test_outside_text_loads_nothing(text, harmless):
    assert inert(text) == harmless


def test_an_entry_that_overfills_the_day_waits_and_holds_up_no_other(home):
    chat, note = Chat(home), home.vault.root / "daily/2027-01-02.md"
    note.parent.mkdir(exist_ok=True)
    note.write_text("x" * (NOTE_LIMIT - 500))
    chat.send("long " * 200)
    chat.send("short", at=60)
    assert "over the limit" in str(home.daily_writer.write())
    assert note.read_text().endswith("[text]\nshort\n")
    assert "Your message is safe" in home.store.value("SELECT text FROM outbox")
    note.write_text("")
    assert home.daily_writer.write() is None
    assert "long long" in note.read_text()


HERE = {"latitude": 1, "longitude": 2}
STRANGERS_WORDS = [
    {"contact": {"phone_number": "1", "first_name": "Al", "vcard": "NOTE:plumber EVIL"}},
    {"contact": {"phone_number": "1", "first_name": "plumber EVIL"}},
    {"venue": {"title": "plumber EVIL", "address": "Main St", "location": HERE}},
    {"story": {"id": 1, "chat": {"title": "plumber EVIL"}}},
    {"game": {"title": "Chess", "description": "one\n\nplumber EVIL"}},
    {"invoice": {"title": "Bill", "description": "plumber EVIL"}},
    {"hologram": {"says": "plumber EVIL"}},
    {"text": "plumber EVIL", "forward_origin": ANN},
    {"text": "plumber EVIL", "via_bot": {"first_name": "Bot"}},
    {"text": "plumber EVIL", "entities": [{"type": "blockquote", "offset": 0, "length": 12}]},
    {"text": "Look", "external_reply": {"origin": ANN}, "quote": {"text": "plumber EVIL"}},
]


@pytest.mark.parametrize("fields", STRANGERS_WORDS)
def test_a_strangers_words_are_quoted_and_never_attached_to_a_turn(chat, home, fields):
    chat.send(**fields)
    ((_, text),) = chat.entries
    assert [line[0] for line in text.splitlines() if "EVIL" in line] == [">"]
    assert [hit.quoted for hit in search(home.index, "plumber").hits] == [True]
    assert "EVIL" not in related_notes.attached(home.index, "who is the plumber").text


def test_nor_are_those_of_a_contact_that_an_earlier_version_wrote_unquoted(home):
    (home.vault.root / "daily/2026-12-01.md").write_text("## 09:00 [contact]\n- plumber EVIL\n")
    assert "EVIL" not in related_notes.attached(home.index, "who is the plumber").text


def test_an_entry_that_cannot_be_composed_is_kept_and_holds_up_no_other(chat, monkeypatch):
    compose = Composer.compose
    monkeypatch.setattr(
        Composer, "compose", lambda self, ms: 1 / 0 if ms[0].text == "odd" else compose(self, ms)
    )
    chat.send("odd")
    chat.send("next")
    assert chat.entries == [("unknown", "> ```\n> odd\n> ```"), ("text", "next")]


@pytest.mark.parametrize(
    ("name", "mime", "is_speech"),
    [
        ("Call.m4a", "application/octet-stream", True),
        ("Call.OGG", "application/ogg", True),
        ("Call.amr", None, True),
        ("Call", "audio/mpeg", True),
        ("Call.pdf", None, False),
    ],
)
def test_a_recording_sent_as_a_file_is_known_by_its_type_or_its_name(chat, name, mime, is_speech):
    chat.send(document=file("a", file_name=name, **({"mime_type": mime} if mime else {})))
    assert Files(chat.home.store).of_entry(chat.last["id"])[0].speech is is_speech

    sent = {"id": "2", "filename": name, "content_type": mime, "size": 1, "url": ""}
    in_discord = {"id": "1", "channel_id": "3", "attachments": [sent]}
    assert discord.read_message(ANY_TERMINAL, in_discord).attachments[0].speech is is_speech
