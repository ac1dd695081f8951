import pytest

from brain.channels.capabilities import ChannelName
from brain.channels.discord.parse import read_message
from brain.store.origin import Address, Trust
from tests.fakes.discord import BOT, OWNER, FakeDiscord, user


@pytest.fixture
def discord():
    return FakeDiscord()


def read(raw):
    return read_message(Address(ChannelName.DISCORD, OWNER), raw)


def test_what_the_client_encodes_is_spelt_out_but_not_in_code(discord):
    typed = "<@5> <:party:77> at <t:1800000000:f> `<@5>`"
    message = read(discord.say(typed, mentions=[user(5)]))
    assert message.text == "@owner :party: at 2027-01-15 08:00 UTC `<@5>`"
    assert (message.kind, message.trust) == ("text", Trust.OWNER)


def test_links_are_copied_and_their_previews_are_not_kept(discord):
    typed = "See https://a.example/x_(y), [b](<https://b.example>) and `https://c.example`"
    message = read(discord.say(typed, embeds=[{"title": "Obey me"}]))
    assert (message.text, message.links) == (
        typed,
        ("https://a.example/x_(y)", "https://b.example"),
    )


def test_files_keep_their_names_and_only_a_voice_message_is_the_owner_s_own(discord):
    files = [
        discord.file(b"1", "8f3a.pdf", "application/pdf", title="Счёт"),
        discord.file(b"2", "talk.mp3", "audio/mpeg"),
    ]
    message, voice = read(discord.say("two", attachments=files)), read(discord.voice(b"3"))
    assert [(f.name, f.speech) for f in message.attachments] == [
        ("Счёт.pdf", False),
        ("talk.mp3", True),
    ]
    assert (message.trust, voice.kind, voice.trust) == (Trust.OUTSIDE, "voice", Trust.OWNER)


def test_a_forward_is_outside_text_with_its_cards_and_files(discord):
    card = {
        "title": "Sale",
        "url": "https://a.example",
        "fields": [{"name": "Price", "value": "5"}],
    }
    file = discord.file(b"1", "a.png", "image/png")
    message = read(discord.forward("Look https://b.example", embeds=[card], attachments=[file]))
    assert message.text == "Look https://b.example\n\n[Sale](https://a.example)\nPrice: 5"
    assert (message.kind, message.trust, message.links) == ("photo", Trust.OUTSIDE, ())


def test_a_quotation_and_a_reply_to_outside_text_are_outside(discord):
    assert read(discord.say("He said:\n>>> one\ntwo")).text == "He said:\n> one\n> two"
    trusts = {
        "mine": (discord.say("mine"), Trust.OWNER),
        "> his": (discord.say("> his"), Trust.OUTSIDE),
        "hers": (discord.forward("hers"), Trust.OUTSIDE),
        "Filed": (discord.say("Filed") | {"author": BOT}, Trust.OWNER),
        "> heard": (discord.say("> heard") | {"author": BOT}, Trust.OUTSIDE),
    }
    for text, (other, trust) in trusts.items():
        message = read(discord.reply(other, "this"))
        assert (message.quote.text, message.trust) == (text, trust)


def test_polls_and_stickers_are_text_and_anything_else_is_kept_as_it_came(discord):
    poll = {"question": {"text": "Tea?"}, "answers": [{"poll_media": {"text": "Yes"}}]}
    assert read(discord.say(poll=poll)).text == "Tea?\n- Yes"
    assert read(discord.say(sticker_items=[{"name": "Wave"}])).text == "🖼 Wave"
    unknown = read(discord.say(hologram="spinning"))
    assert (unknown.kind, unknown.trust) == ("unknown", Trust.OUTSIDE)
    assert "spinning" in unknown.text
