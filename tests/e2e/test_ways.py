"""Moving in with a vault that has ways of its own."""

from datetime import datetime
from zoneinfo import ZoneInfo

from brain.vault.markdown import frontmatter
from tests.fakes.model import tool
from tests.memory.test_conventions import BY_CATEGORY


def test_a_new_person_is_filed_the_owners_way(install):
    brain, phone = install, install.telegram
    today = datetime.now(ZoneInfo(brain.env["TZ"])).date()
    for path, text in BY_CATEGORY.items():
        brain.write(path, text)
    content = f'---\nbirthday: "--{today:%m-%d}"\n---\nRuns the pilot.'
    card = tool("write_note", path="Cards/Dana", template="People Template", content=content)
    brain.model.on("Met Dana", [card, tool("reply", text="Filed.")])
    brain.start().say("Met Dana, who runs the pilot")

    (ask,) = brain.model.asked("Met Dana")
    way = 'folder: Cards; must have: {"categories": ["[[People]]"]}; template: Templates/People'
    assert way in ask.system
    assert ask.size < 34_000
    properties = frontmatter.properties(text := brain.note("Cards/Dana.md"))
    assert (properties["categories"], properties["met"]) == (["[[People]]"], str(today))
    assert text.endswith("![[Talks.base]]\n\nRuns the pilot.\n")
    assert "🎂 Dana" in brain.say("/today")["text"]
    assert "People\n📁 Cards\n" in phone.wait_sent("This is how I file")["text"]

    correction = '{"ways": {"contact": {"folder": "Friends"}}}'
    brain.model.on("People go", tool("write_note", path="schema.json", content=correction), "OK.")
    message = phone.say("People go in Friends")
    phone.press(phone.wait_sent("Friends"), "Allow")
    phone.wait(lambda: [m for m in phone.replies_to(message) if "OK." in m["text"]])
    assert "People\n📁 Friends\n🏷 categories" in brain.say("/ways")["text"]
    brain.stop()
    brain.start().say("/clear")
    brain.say("Hello again")
    assert way.replace("Cards", "Friends") in brain.model.asked("Hello again")[0].system
    unasked = [message["text"] for message in phone.sent if "reply_parameters" not in message]
    assert sum("This is how I file" in text for text in unasked) == 1
