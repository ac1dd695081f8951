from tests.commands.chat import Chat


def test_hits_are_counted_and_paged_and_a_typo_is_named(home):
    chat = Chat(home)
    for day in range(10, 18):
        chat.write(f"daily/2026-12-{day}.md", f"## 09:00 [text]\nquinces {'and more ' * day}")
    first = chat.say("/search qiunces")
    assert first.text.startswith("No note has qiunces, so I searched for quinces.")
    assert first.text.endswith("6 of 8 hits.")
    last = chat.press(first, "More")
    assert last.text.endswith("Hits 7 to 8 of 8.")
    assert list(last.buttons) == ["📄 2026-12-16", "📄 2026-12-17"]
    newest = chat.press(first, "Newest first")
    assert next(iter(newest.buttons)) == "📄 2026-12-17"
    assert list(chat.press(newest, "More").buttons) == ["📄 2026-12-11", "📄 2026-12-10"]
