import pytest

from tests.commands.chat import Chat

SHOP = (
    "# Shop\n\n- [ ] Milk\n- [x] Salt ✅ 2020-01-01\n- [ ] *Tea* from [[Ann Lee|Ann]]\n- [ ] Milk\n"
)


@pytest.fixture
def chat(home):
    chat = Chat(home)
    chat.write("Lists/Shopping list.md", SHOP)
    return chat


def labels(shown):
    return [label for row in shown.message.buttons for label, _ in row]


def read(chat):
    return chat.home.vault.peek("Lists/Shopping list.md")


def test_a_list_ticks_unticks_and_undoes_in_place(chat):
    shown = chat.say("/list shopping")
    assert shown.text == "Shopping list · 3 left"
    assert labels(shown) == ["☐ Milk", "☐ Tea from Ann", "☐ Milk", "Show ticked (1)"]
    chat.write("Lists/Shopping list.md", moved := SHOP.replace("\n\n", "\n\n- [ ] Jam\n"))
    ticked = chat.press(shown, "Milk")  # The second one.
    assert ticked.message.replaces == 5
    assert labels(ticked)[:4] == ["☐ Jam", "☐ Milk", "☐ Tea from Ann", "✅ Milk"]
    assert "Already done" in chat.press(shown, "Milk").text
    assert "4 left" in chat.press(ticked, "Undo").text
    assert read(chat) == moved
    chat.press(chat.press(shown, "Show ticked"), "Salt")
    assert "- [ ] Salt\n" in read(chat)


def test_an_item_that_changed_is_left_alone(chat):
    shown = chat.say("/list shopping")
    chat.write("Lists/Shopping list.md", SHOP.replace("*Tea*", "Gin"))
    again = chat.press(shown, "Tea")
    assert "left it alone" in again.text
    assert "☐ Gin from Ann" in labels(again)


def test_a_long_list_has_pages_and_a_tick_stays_on_its_page(chat):
    chat.write("Big.md", "".join(f"- [ ] {'Длинное ' * 30}{n}\n" for n in range(45)))
    last = chat.press(chat.press(chat.say("/list big"), "25 more"), "5 more")
    assert [label[0] for label in labels(chat.press(last, "☐"))] == [*"☐☐☐☐✅‹U"]


def test_lists_are_offered_by_name_by_default_and_from_a_note(chat):
    chat.write("Plain.md", "Words.")
    assert "3 left" in chat.press(chat.say("/list"), "Shopping").text
    assert "Lists/Shopping list" in chat.say("/list nothing so called").buttons
    assert "no checkboxes" in chat.say("/list plain").text
    assert "3 left" in chat.press(chat.say("/note shopping"), "Tick off").text
