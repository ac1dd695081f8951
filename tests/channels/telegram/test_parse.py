import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.capture.message import Message
from brain.channels.telegram.parse import FILES, read_message
from brain.channels.telegram.special_messages import RENDERERS
from brain.store.origin import Trust

PLACE = {"latitude": 41.31, "longitude": 69.28}
MAP = "[41.31, 69.28](https://www.openstreetmap.org/?mlat=41.31&mlon=69.28)"
FILE = {"file_id": "f", "file_unique_id": "u"}
HIDDEN = {"type": "hidden_user", "sender_user_name": "Ann"}


def read(**fields):
    return read_message({"message_id": 7, "date": 1000, "chat": {"id": 1}, **fields})


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"location": PLACE}, MAP),
        (
            {
                "venue": {"title": "Chorsu", "address": "Old town", "location": PLACE},
                "location": {},
            },
            f"**Chorsu**\nOld town\n{MAP}",
        ),
        (
            {
                "contact": {
                    "first_name": "Dana",
                    "last_name": "Reyes",
                    "phone_number": "+100",
                    "vcard": "BEGIN:VCARD\r\nTEL;CELL:+100\r\nEMAIL:d@a.test\r\nORG:Acme;Ops\r\n",
                }
            },
            "**Dana Reyes**\n- +100\n- d@a.test\n- Acme Ops",
        ),
        (
            {
                "poll": {
                    "question": "Where?",
                    "total_voter_count": 3,
                    "correct_option_ids": [1],
                    "options": [
                        {"text": "In", "voter_count": 1},
                        {"text": "Out", "voter_count": 2},
                    ],
                }
            },
            "Where?\n- In (1)\n- Out (2) ✓",
        ),
        (
            {
                "checklist": {
                    "title": "Trip",
                    "tasks": [{"text": "Visa", "completion_date": 5}, {"text": "Bag"}],
                }
            },
            "Trip\n- [x] Visa\n- [ ] Bag",
        ),
        ({"sticker": {"emoji": "👍", "set_name": "Cats", **FILE}}, "👍 Cats"),
        ({"dice": {"emoji": "🎲", "value": 4}}, "🎲 4"),
        (
            {"story": {"chat": {"title": "News", "username": "n"}, "id": 3}},
            "[News (@n)](https://t.me/n/s/3)",
        ),
    ],
)
def test_cards(fields, text):
    message = read(**fields)
    assert (message.kind, message.text) == (next(iter(fields)), text)


def test_a_rich_message():
    def paragraph(*text):
        return {"type": "paragraph", "text": list(text)}

    blocks = [
        {"type": "heading", "size": 1, "text": "Plan"},
        paragraph("a ", {"type": "bold", "text": {"type": "italic", "text": "b"}}),
        paragraph(
            {"type": "url", "text": "c", "url": "https://c.test"}, {"type": "x", "text": "!"}
        ),
        {"type": "list", "items": [{"has_checkbox": True, "blocks": [paragraph("d")]}]},
        {"type": "table", "cells": [[{"text": "e|f"}, {}], [{"text": "g", "colspan": 2}]]},
        {"type": "blockquote", "blocks": [paragraph("h")], "credit": "Ann"},
        {"type": "photo", "photo": [FILE], "caption": {"text": "i"}},
        {"type": "hologram", "beam": 3},
    ]
    message = read(rich_message={"blocks": blocks})
    assert message.text.split("\n\n") == [
        "### Plan",
        "a ***b***",
        "[c](https://c.test)!",
        "- [ ] d",
        "| e\\|f |  |\n| --- | --- |\n| g |  |",
        "> h\n>\n> — Ann",
        "i",
        '```json\n{"type": "hologram", "beam": 3}\n```',
    ]
    assert [file.kind for file in message.attachments] == ["photo"]
    assert (message.links, message.trust) == (("https://c.test",), Trust.OUTSIDE)


def test_the_largest_photo_is_taken_and_an_animation_only_once():
    sizes = [{"file_id": str(width), "width": width} for width in (90, 1280, 320)]
    assert [file.source for file in read(photo=sizes).attachments] == ["1280"]
    (file,) = read(animation=FILE, document=FILE).attachments
    assert (file.kind, file.speech) == ("animation", False)


def test_a_recording_that_is_sent_as_a_file_is_transcribed():
    assert read(document=FILE | {"mime_type": "audio/x-wav"}).attachments[0].speech


@pytest.mark.parametrize(
    ("origin", "author"),
    [
        (HIDDEN, "Ann"),
        ({"type": "user", "sender_user": {"first_name": "Bo", "username": "bo"}}, "Bo (@bo)"),
        ({"type": "chat", "sender_chat": {"title": "Club"}, "author_signature": "Al"}, "Club, Al"),
        (
            {"type": "channel", "chat": {"title": "News", "username": "n"}, "message_id": 5},
            "[News (@n)](https://t.me/n/5)",
        ),
        ({"type": "from the future"}, "?"),
    ],
)
def test_a_forward_names_its_author_and_its_links_are_not_followed(origin, author):
    marks = [{"type": "url", "offset": 0, "length": 14}]
    message = read(text="https://a.test", entities=marks, forward_origin=origin)
    assert (message.forwarded_from, message.trust, message.links) == (author, Trust.OUTSIDE, ())


@pytest.mark.parametrize(
    ("text", "links"),
    [("notes.md", ()), ("ftp://a.test", ()), ("www.a.test/b", ("https://www.a.test/b",))],
)
def test_only_plain_web_addresses_are_links(text, links):
    marks = [{"type": "url", "offset": 0, "length": len(text)}]
    assert read(text=text, entities=marks).links == links


def reply_to(**fields):
    return {"text": "yes", "reply_to_message": {"message_id": 3, "text": "words", **fields}}


FOLDED = [{"type": "expandable_blockquote", "offset": 0, "length": 5}]


@pytest.mark.parametrize(
    ("fields", "trust"),
    [
        ({"text": "mine"}, Trust.OWNER),
        ({"voice": FILE}, Trust.OWNER),
        ({"video_note": FILE}, Trust.OWNER),
        (reply_to(), Trust.OWNER),
        (reply_to(**{"from": {"is_bot": True}}), Trust.OWNER),
        (reply_to(**{"from": {"is_bot": True}}, entities=FOLDED), Trust.OUTSIDE),
        (reply_to(forward_origin=HIDDEN), Trust.OUTSIDE),
        ({"text": "so", "external_reply": {"origin": HIDDEN}}, Trust.OUTSIDE),
        ({"text": "their words", "entities": FOLDED}, Trust.OUTSIDE),
        ({"text": "picked", "via_bot": {"first_name": "Wiki"}}, Trust.OUTSIDE),
        ({"voice": FILE, "forward_origin": HIDDEN}, Trust.OUTSIDE),
        ({"audio": FILE}, Trust.OUTSIDE),
        ({"document": FILE, "caption": "mine"}, Trust.OUTSIDE),
        ({"giveaway": {}}, Trust.OUTSIDE),
    ],
)
def test_whose_words_they_are(fields, trust):
    assert read(**fields).trust is trust


def test_a_malformed_message_is_kept_as_it_came():
    message = read(text="half \ud83d", entities=[{"type": "bold"}], forward_origin=HIDDEN)
    assert (message.kind, message.trust) == ("unknown", Trust.OUTSIDE)
    assert "half ?" in message.text
    assert "Ann" in message.text


names = st.sampled_from(
    [
        *(
            *FILES,
            *RENDERERS,
            "text",
            "caption",
            "entities",
            "rich_message",
            "blocks",
            "type",
            "quote",
        ),
        *("forward_origin", "reply_to_message", "external_reply", "media_group_id", "file_id"),
    ]
)
leaves = st.none() | st.integers() | st.text(st.characters(exclude_categories=()), max_size=5)
values = st.recursive(leaves, lambda v: st.lists(v, max_size=2) | st.dictionaries(names, v))


@given(st.dictionaries(names, values, max_size=3))
def test_any_message_can_be_read_and_stored(fields):
    message = read(**fields)
    assert Message.model_validate_json(message.model_dump_json()) == message
