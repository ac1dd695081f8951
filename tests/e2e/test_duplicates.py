"""Possible duplicates, through `brain run`, Telegram and `brain chat`."""

from tests.pane import Terminal

QUESTION = "Are these one note?"


def card(phone, text):
    return f"---\ntype: contact\nphone: +1 555 0100 {phone}\n---\n{text}\n"


def test_the_nightly_pass_asks_and_the_answers_hold(brain):
    telegram = brain.telegram
    brain.write("Dana.md", card(1, "Is six."))
    brain.write("Dana's mum.md", card(1, "A vet."))
    brain.write("Lee Park.md", card(2, "Plays drums."))
    brain.write("Lee.md", card(2, "Lives in Leeds."))
    telegram.say("/process")
    first = telegram.wait_sent(QUESTION, seconds=120)
    assert "2 possible duplicates: /duplicates" in telegram.wait_sent("Nightly pass, ")["text"]
    assert all(line in first["text"] for line in ("Is six.", "A vet."))
    telegram.press(first, "Keep both")
    telegram.press(telegram.wait_sent("Plays drums."), "Merge")
    receipt = telegram.wait_sent("Merged Lee.md into Lee Park.md")
    telegram.wait_sent("No possible duplicates are left.")
    assert "Lives in Leeds." in brain.note("Lee Park.md")
    telegram.press(receipt, "Undo")
    telegram.wait_sent("Undone")
    assert brain.note("Lee.md") == card(2, "Lives in Leeds.")
    seen = len(telegram.sent)
    telegram.say("/process")
    assert "duplicates" not in telegram.wait_sent("Nightly pass, ", 120, after=seen)["text"]


def test_a_terminal_is_asked_in_the_same_way(brain):
    brain.write("Omar.md", card(3, "A drummer."))
    brain.write("Omar Aziz.md", card(3, "Owes me a book."))
    with Terminal(brain, "chat") as chat:
        assert "A drummer." in chat.send("/duplicates").wait("Keep both")
        chat.send("/1").wait("No possible duplicates are left.")
    assert "A drummer." in brain.note("Omar Aziz.md")
