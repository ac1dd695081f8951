"""Commands, receipts and undo."""

import threading

import pytest

from tests.fakes import model
from tests.fakes.model import tool
from tests.fakes.server import wait_for
from tests.fakes.telegram import STRANGER


def test_the_menu_is_registered_in_every_language(brain):
    menus = brain.telegram.wait(lambda: (m := brain.telegram.calls["setMyCommands"])[4:] and m)
    assert {menu.get("language_code") for menu in menus} == {None, "en", "ru", "tr", "uz"}
    names = {line["command"] for line in menus[0]["commands"]}
    assert names >= {"help", "status", "cost", "undo", "permissions", "clear", "model", "retry"}


def test_commands_that_need_no_model_answer_during_a_turn(brain):
    release = threading.Event()
    brain.model.on("long think", lambda ask: release.wait(60) and "Thought.")
    slow = brain.telegram.say("long think")
    brain.model.wait_asked("long think")
    requests = len(brain.model.asks)

    assert "who are you?" in brain.say("/start")["text"]
    assert "/undo" in brain.say("/help@brain_bot")["text"]
    assert "Working." in brain.say("/status")["text"]
    assert brain.say("/cost")["text"] == "The chat has used nothing today."
    assert brain.say("/undo")["text"] == "There is nothing to undo."
    assert brain.say("/permissions")["text"] == "Nothing is always allowed."
    assert "brain attach" in brain.say("/config")["text"]

    assert len(brain.model.asks) == requests
    release.set()
    assert brain.telegram.wait_reply(slow)["text"] == "Thought."
    assert "/status" not in brain.daily


def test_a_reply_leads_to_its_note_which_is_paged_in_place_even_after_a_restart(brain):
    path, telegram = "проекты/Очень длинное название заметки о ремонте кухни.md", brain.telegram
    brain.write(path, "".join(f"Step {n} of the work, with [[Tiler]].\n\n" for n in range(30)))
    brain.write("Tiler.md", "Comes on Mondays.")
    brain.model.on("where is the kitchen", f"In [[{path[:-3]}|the plan]].")
    reply = brain.say("where is the kitchen")
    assert reply["text"] == "In the plan."

    brain.kill("bot")
    telegram.press(reply, "Очень длинное")
    page = telegram.wait_sent("Step 0 of the work, with Tiler.")
    count = len(telegram.sent)
    for _ in range(2):  # The second changes nothing, which Telegram refuses.
        telegram.press(page, "2 ›")
    assert "Step 0" not in telegram.wait_edited(page, "page 2 of")["text"]
    telegram.press(page, "Tiler")
    assert telegram.wait_sent("Comes on Mondays.") is telegram.sent[count]
    assert "In the plan." in brain.cli("ask", "where is the kitchen").stdout
    assert "Comes on Mondays." in brain.cli("ask", "/note tiler").stdout


def test_cost_shows_what_claude_code_reports(brain):
    brain.say("spend something")
    wait_for(lambda: "Tokens in this conversation: 1020" in brain.say("/cost")["text"])


@pytest.mark.parametrize("command", ["/clear", "/new"])
def test_clear_starts_a_new_conversation_once_even_if_replayed(brain, command):
    brain.say("the word is quince")
    message = brain.telegram.say(command)
    assert "new conversation" in brain.telegram.wait_reply(message)["text"]
    brain.model.on("pick another", "Damson.")
    brain.say("pick another")
    brain.telegram.push(message=message)
    brain.say("and?")

    ask = brain.model.asked("and?")[-1]
    assert ask.mentions("Damson.")
    assert not ask.mentions("quince")
    assert "quince" not in ask.system
    assert len(brain.telegram.replies_to(message)) == 1


def test_a_control_command_with_words_after_it_is_a_note(brain):
    brain.say("/new idea for the garden")
    assert "/new idea for the garden" in brain.daily


def test_compact_confirms_when_done_and_the_summary_carries_on(brain):
    brain.say("something to remember")
    brain.model.on("TEXT ONLY", "<summary>They like medlars.</summary>")
    assert brain.say("/compact")["text"] == "The conversation is shortened."
    brain.say("after compacting")
    assert brain.model.asked("after compacting")[-1].mentions("They like medlars.")


def test_model_switches_and_keeps_the_conversation(brain):
    brain.model.on("before the switch", "Said before.")
    brain.say("before the switch")
    assert "opus" in brain.say("/model opus")["text"]
    brain.say("after the switch")
    ask = brain.model.asked("after the switch")[-1]
    assert "opus" in ask.body["model"]
    assert ask.mentions("Said before.")
    assert "not a model" in brain.say("/model --bare")["text"]
    brain.say("/model sonnet")
    brain.say("back again")


def test_a_model_that_does_not_exist_is_given_up(brain):
    missing = model.error(404, "not_found_error", "model: nonesuch")
    brain.model.on("use it", lambda ask: missing if ask.body["model"] == "nonesuch" else "Used.")
    brain.say("/model nonesuch")
    assert brain.say("use it")["text"] == "Used."
    brain.telegram.wait_sent("I am back on sonnet")


def test_the_receipt_comes_from_the_journal_and_undo_keeps_later_edits(brain):
    brain.write("projects/Roof.md", "# Roof\n\n## Log\n- quote asked\n")
    brain.write("thoughts/Old.md", "old\n")
    brain.write("thoughts/Loose.md", "loose\n")
    calls = [
        tool("append_note", path="projects/Roof.md", heading="Log", text="- tiles ordered"),
        tool("write_note", path="thoughts/Tiles.md", content="red"),
        tool("move_note", path="thoughts/Loose.md", to="projects/Loose.md"),
        tool("trash_note", path="thoughts/Old.md"),
        tool("edit_note", path="thoughts/Missing.md", old="a", new="b"),
    ]
    brain.model.on("tiles are ordered", calls, "I changed nothing.")
    reply = brain.say("tiles are ordered")
    assert reply["text"].splitlines() == [
        "I changed nothing.",
        "",
        "✏️ Changed projects/Roof.md",
        "🆕 Created thoughts/Tiles.md",
        "📁 Moved thoughts/Loose.md to projects/Loose.md",
        "🗑 Trashed thoughts/Old.md",
    ]
    brain.write("projects/Roof.md", brain.note("projects/Roof.md") + "- ladder borrowed\n")

    brain.telegram.press(reply, "Undo", user=STRANGER)
    brain.say("/status")
    assert (brain.vault / "thoughts/Tiles.md").exists()
    brain.telegram.press(reply, "Undo")
    brain.telegram.wait_sent("Undone: projects/Roof.md")

    assert brain.note("projects/Roof.md") == "# Roof\n\n## Log\n- quote asked\n- ladder borrowed\n"
    assert (brain.note("thoughts/Old.md"), brain.note("thoughts/Loose.md")) == ("old\n", "loose\n")
    assert brain.note(".trash/thoughts/Tiles.md") == "red\n"
    assert "tiles are ordered" in brain.daily
    seen = len(brain.telegram.sent)
    brain.telegram.press(reply, "Undo")
    brain.telegram.wait_sent("nothing to undo", after=seen)
    assert "reply_markup" not in brain.say("and now?")
    assert "The owner undid the changes to" in brain.model.asked("and now?")[-1].context


def test_log_and_undo_from_a_shell_say_what_cannot_be_undone(brain):
    brain.write("thoughts/Date.md", "It is in June.\n")
    edit = tool("edit_note", path="thoughts/Date.md", old="June", new="July")
    brain.model.on("moves to July", edit, "Moved.")
    brain.say("it moves to July")
    heading, line = brain.cli("log", "-n", "1").stdout.splitlines()
    assert line.strip() == "✏️ Changed `thoughts/Date.md`"

    brain.write("thoughts/Date.md", "It is in August.\n")
    refused = brain.cli("undo", heading.split()[0])
    assert (refused.returncode, brain.note("thoughts/Date.md")) == (1, "It is in August.\n")
    assert "Nothing was undone.\nRewritten since" in refused.stdout

    brain.write("thoughts/Date.md", "It is in July.\n")
    assert brain.cli("undo").returncode == 0
    assert brain.note("thoughts/Date.md") == "It is in June.\n"


def test_the_agent_can_send_a_note(brain):
    brain.write("thoughts/Рецепт.md", "flour\n")
    calls = [tool("send_file", path="thoughts/Рецепт"), tool("send_file", path="../state/state.db")]
    brain.model.on("send me the recipe", calls, "Here.")
    brain.say("send me the recipe")
    documents = [call["document"] for call in brain.telegram.calls["sendDocument"]]
    assert documents == [("Рецепт.md", b"flour\n")]


@pytest.mark.parametrize("text", ["/plan a trip to Rome in May", "/export the photos for Dana"])
def test_words_after_a_command_that_takes_none_are_filed(brain, text):
    brain.model.on(text, "Noted.")
    assert brain.say(text)["text"] == "Noted."
    assert text in brain.daily
