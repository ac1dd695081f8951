"""What every channel must do. Each test runs unchanged on each of them, in one install."""

import re

import pytest

from tests import chats
from tests.fakes.model import reply, tool
from tests.install import Install


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Install(tmp_path_factory.mktemp("brain"), AUTO_MEMORY="0") as brain:
        brain.add_discord()
        yield brain.start()
        assert brain.discord.refused == []


@pytest.fixture(params=[chats.Telegram, chats.Discord, chats.Web], ids=lambda c: c.__name__)
def chat(request, brain):
    return request.param(request.getfixturevalue("page") if request.param is chats.Web else brain)


@pytest.fixture
def mark(request):
    """A word that no other test uses."""
    return re.sub(r"\W|_", "", request.node.name)


def test_capture_and_undo(brain, chat, mark):
    card = brain.vault / f"thoughts/{mark}.md"
    write = tool("write_note", path=f"thoughts/{mark}.md", content="Red tiles.")
    brain.model.on(mark, reply(f"Filed {mark}", write))
    chat.say(f"Tiles for the roof, {mark}")
    receipt = chat.wait(f"Created thoughts/{mark}")
    assert receipt == chat.wait(f"Filed {mark}")
    assert brain.daily.count(f"Tiles for the roof, {mark}") == 1
    assert "Red tiles." in card.read_text()

    chat.press(receipt, "Undo")
    chat.wait("Undone")
    assert not card.exists()


def test_an_edit(brain, chat, mark):
    brain.model.on(f"{mark} at five", f"Five, {mark}")
    brain.model.on(f"{mark} at six", f"Six, {mark}")
    message = chat.say(f"{mark} at five")
    chat.wait(f"Five, {mark}")
    chat.edit(message, f"{mark} at six")
    chat.wait(f"Six, {mark}")
    assert re.findall(rf"{mark} at \w+", brain.daily) == [f"{mark} at six"]


def test_an_approval(brain, chat, mark):
    file = brain.folder / mark
    brain.model.on(mark, tool("Bash", command=f"touch {file}"), f"Ran {mark}")
    chat.say(f"Run {mark}")
    question = chat.wait(f"touch {file}")
    assert not file.exists()
    chat.press(question, "Allow")
    chat.wait(f"Ran {mark}")
    assert file.exists()


def test_a_long_reply(brain, chat, mark):
    words = [f"{mark}{number}" for number in range(180)]
    brain.model.on(mark, "\n\n".join(f"**{word}**" for word in words))
    chat.say(f"Tell me all, {mark}")
    chat.wait(words[-1])
    assert re.findall(rf"{mark}\d+", " ".join(text for text, _ in chat.shown())) == words


def test_a_reminder(brain, chat, mark):
    brain.model.on(mark, reply("Will do.", tool("schedule", say=f"Stretch {mark}", at="+1s")))
    chat.ask_for_reminders()
    chat.say(f"Remind me, {mark}")
    chat.press(chat.wait(f"⏰ Stretch {mark}"), "1 hour")
    chat.wait("💤")
