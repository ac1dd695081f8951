"""The rarer kinds of message, each all the way to its entry, the agent and a reply."""

import pytest

from tests.capture import samples

PLACE = {"latitude": 41.3, "longitude": 69.3}
CARDS = {
    "41.3": {"location": PLACE},
    "Chorsu": {"location": PLACE, "venue": {"location": PLACE, "title": "Chorsu", "address": "A"}},
    "Plov?": {"poll": {"question": "Plov?", "options": [{"text": "Yes"}, {"text": "No"}]}},
    "Buy rice": {"checklist": {"title": "Shop", "tasks": [{"id": 1, "text": "Buy rice"}]}},
    "🐈": {"sticker": {"file_id": "s", "file_unique_id": "s", "emoji": "🐈"}},
    "**rich**": {
        "rich_message": {
            "blocks": [{"type": "paragraph", "text": {"type": "bold", "text": "rich"}}]
        }
    },
}


@pytest.mark.parametrize("shown", CARDS)
def test_a_card_becomes_a_readable_entry(brain, shown):
    assert brain.say(None, **CARDS[shown])["text"] == "OK"
    assert shown in brain.daily
    assert shown in brain.model.asks[-1].prompt


def test_a_reply_keeps_what_it_quotes(brain):
    brain.say("agreed", reply_to_message=brain.telegram.message("Start in July?"))
    assert "> Start in July?" in brain.model.asks[-1].prompt


def test_an_animation_is_kept(brain):
    file = brain.telegram.file(b"moving", file_name="wave.mp4", mime_type="video/mp4")
    brain.say(None, animation=file, document=file)
    assert "[animation]" in brain.daily
    assert next(brain.vault.glob("attachments/*/wave.mp4")).read_bytes() == b"moving"


@pytest.mark.parametrize(
    ("name", "make"), [("a.xlsx", samples.workbook), ("b.pptx", samples.slides)]
)
def test_a_sheet_or_a_deck_gets_a_text_version(brain, name, make):
    brain.say(None, document=brain.telegram.file(make(f"Inside {name}"), file_name=name))
    versions = [file.read_text() for file in brain.vault.glob("attachments/*/*.md")]
    assert sum(f"Inside {name}" in text for text in versions) == 1
