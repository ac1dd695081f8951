import secrets
from zoneinfo import ZoneInfo

import pytest

from brain.capture.message import Message
from brain.channels.capabilities import ChannelName
from brain.clock import Clock
from brain.home import Home
from brain.memory.upkeep import relinking
from brain.store.origin import Address
from brain.vault.authorship import lines_by
from brain.vault.journal import AGENT, Journal, Role

OWNER = Address(ChannelName.TELEGRAM, 1001)
NOON = 1_800_010_800
NOTE = "daily/2027-01-15.md"


def send(home, number, text, edited=False):
    message = Message(
        origin=OWNER, id=number, sent_at=NOON + number, kind="text", text=text, edited=edited
    )
    home.intake.accept(secrets.token_hex(), message)
    return home.daily_writer.write()


@pytest.mark.parametrize("link", ["[[Plan]]", "![[Plan#Roof]]", "[it](Plan.md)"])
def test_an_edit_finds_its_entry_after_a_move_and_keeps_the_mended_link(home, link):
    (home.vault.root / "Plan.md").write_text("# Roof\n")
    send(home, 1, f"See {link} at 3")
    relinking.move(home.index, home.writer("turn:1", AGENT), "Plan.md", "House.md")
    mended = home.vault.peek(NOTE)
    assert "House" in mended
    for hour in ("at 4", "at 5"):
        send(home, 1, f"See {link} {hour}", edited=True)
        assert home.vault.peek(NOTE) == mended.replace("at 3", hour)
    assert home.vault.peek(NOTE).splitlines()[-1] in lines_by(
        Journal(home.store), NOTE, [Role.OWNER]
    )


def test_of_two_equal_messages_the_edited_one_changes(home):
    send(home, 1, "ok")
    send(home, 30, "ok")
    send(home, 1, "first", edited=True)
    assert home.vault.peek(NOTE) == "\n## 12:00 [text]\nfirst\n\n## 12:00 [text]\nok\n"


def test_an_edit_keeps_its_time_after_a_change_of_zone(home):
    send(home, 1, "at 3")
    send(Home.open(home.settings, clock=Clock(ZoneInfo("Pacific/Honolulu"))), 1, "at 4", True)
    assert home.vault.peek(NOTE) == "\n## 12:00 [text]\nat 4\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_an_entry_is_written_in_the_encoding_that_the_note_declares(home, encoding):
    (file := home.vault.root / NOTE).write_bytes("\ufeff# День\r\n".encode(encoding))
    send(home, 1, "ёж")
    send(home, 1, "ёж 🦔", edited=True)
    assert file.read_bytes().decode(encoding) == "\ufeff# День\r\n\r\n## 12:00 [text]\r\nёж 🦔\r\n"


@pytest.mark.parametrize(("count", "is_told"), [(5, False), (6, True)])
def test_an_entry_says_if_some_links_get_no_copy(home, count, is_told):
    links = tuple(f"https://site{number}.test/" for number in range(count))
    text = " ".join(links)
    message = Message(origin=OWNER, id=1, sent_at=NOON, kind="text", text=text, links=links)
    home.intake.accept("key", message)
    home.daily_writer.write()
    assert ("No copies of the further links" in home.vault.peek(NOTE)) == is_told
