"""Tasks, through `brain run`, Telegram and real Claude Code."""

from datetime import datetime
from zoneinfo import ZoneInfo

from tests.fakes.model import tool
from tests.fakes.server import wait_for


def test_a_task_is_added_and_ticked_in_one_request_each(brain):
    added = tool("task", action="add", text="Send Dana the contract", day="2099-01-08")
    brain.model.on("contract is due", [added, tool("reply", text="Noted.")])
    assert brain.say("the contract is due")["text"].startswith("Noted.")
    ticked = tool("task", action="tick", text="dana contract")
    brain.model.on("sent it off", [ticked, tool("reply", text="Ticked.")])
    assert brain.say("sent it off")["text"].startswith("Ticked.")
    assert "- [x] Send Dana the contract 📅 2099-01-08 ✅" in brain.note("goals/3-weekly.md")
    assert [len(brain.model.asked(words)) for words in ("contract is due", "sent it off")] == [1, 1]


def test_a_task_typed_in_the_editor_reminds_and_done_ticks_it(brain):
    now = datetime.now(ZoneInfo(brain.env["TZ"]))
    brain.write("Garden.md", f"- [ ] Water the fern ⏰ {now:%Y-%m-%d %H:%M}\n")
    brain.telegram.press(brain.telegram.wait_sent("⏰ Water the fern"), "Done")
    brain.telegram.wait_sent("✅ Water the fern")
    assert brain.note("Garden.md").startswith("- [x] Water the fern")


def test_a_list_ticks_in_place(brain):
    brain.write("Shopping.md", "- [ ] Milk\n- [ ] Tea\n")
    shown = brain.say("/list shopping")
    brain.telegram.press(shown, "☐ Tea")
    wait_for(lambda: "[x] Tea" in brain.note("Shopping.md"))
    assert "1 left" in brain.telegram.wait_edited(shown, "✅ Tea")["text"]
