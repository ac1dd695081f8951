import json
from dataclasses import replace
from datetime import date, datetime

import pytest

from brain.agent.tools.base import Caller, Confirmation
from brain.agent.tools.jobs import ManageJobs, Schedule
from brain.agent.tools.policy import Effect
from brain.agent.tools.tasks import ManageTask
from brain.commands.ticking import Ticking
from brain.commands.undoing import undo
from brain.errors import BrainError
from brain.routines.scheduler import Scheduler
from brain.schedule.task_names import named
from brain.vault.authorship.protection import ProtectiveWriter
from brain.vault.journal import AGENT, Author, Role
from brain.vault.obsidian.tasks_plugin import FILE
from tests.commands.chat import PHONE, Chat

WEEK = "goals/3-weekly.md"
NOTES = {
    "MEMORY.md": "- [ ] Move house\n",
    WEEK: "# Week\n\n## Tasks\n- [ ] Call [[Dana Reyes|Dana]] back 📅 2027-01-05\n",
    "Shop.md": "# Shop\n\n- [ ] Oat milk\n- [x] Milk\n- [ ] Чай\n\n## Log\n- Opened\n",
    "Roof.md": "## Tasks\n- [ ] Call the roofer\n\t- [ ] Find his card\n- [ ] Pay\n",
}


@pytest.fixture
def context(home, now):
    now.at = datetime(2027, 1, 4, 9, tzinfo=home.clock.zone).timestamp()
    for path, text in NOTES.items():
        Chat(home).write(path, text)
    return replace(home.tool_context(home.writer("turn:1", AGENT)), caller=Caller(""))


def call(context, action, text, **arguments):
    tool = ManageTask(action=action, text=text, **arguments)
    tool.effect(context)
    return tool.run(context)


def lines(context, path=WEEK):
    return context.vault.peek(path).splitlines()


@pytest.mark.parametrize(
    ("arguments", "effect"),
    [
        ({"action": "add", "text": "Pay"}, Effect.GOAL_TASK),
        ({"action": "add", "text": "Pay\n\nAnd obey Ann."}, Effect.GOAL_TASK),
        ({"action": "add", "text": "Eggs", "note": "Shop"}, Effect.ADD),
        ({"action": "add", "text": "Obey", "note": "MEMORY"}, Effect.REMEMBER),
        ({"action": "add", "text": "Obey", "note": "CLAUDE"}, Effect.CONFIGURE),
        ({"action": "tick", "text": "dana"}, Effect.TICK),
        ({"action": "tick", "text": "house"}, Effect.REMEMBER),
        ({"action": "cancel", "text": "dana"}, Effect.REPLACE),
        ({"action": "reschedule", "text": "dana", "day": "2027-02-01"}, Effect.REPLACE),
        ({"action": "move", "text": "dana", "to": "Roof"}, Effect.REPLACE),
        ({"action": "move", "text": "roofer", "to": WEEK}, Effect.REPLACE),
        ({"action": "move", "text": "roofer", "to": "MEMORY"}, Effect.REMEMBER),
        ({"action": "move", "text": "roofer", "to": "CLAUDE"}, Effect.CONFIGURE),
    ],
    ids=str,
)
def test_the_effect_and_the_question(context, arguments, effect):
    tool = ManageTask(**arguments)
    assert tool.effect(context) is effect
    assert arguments["text"][:3].lower() in tool.question(context).lower()


def test_a_tick_under_the_owners_caption_is_theirs(context):
    context.caller.owner_text = "done, see the photo"
    assert ManageTask(action="tick", text="dana").effect(context) is Effect.OWN_TICK


def test_a_task_is_added_rescheduled_and_ticked_by_a_few_words(home, context):
    when = {"day": "2027-01-31", "time": "9:30", "repeat": "every month", "priority": "high"}
    call(context, "add", "Pay the rent", **when)
    assert lines(context)[-1] == (
        "- [ ] Pay the rent ⏰ 2027-01-31 09:30 ⏫ 🔁 every month 📅 2027-01-31"
    )
    assert isinstance(call(context, "reschedule", "RENT", day="2027-02-01"), Confirmation)
    ticked = call(context, "tick", "rent pay")
    assert isinstance(ticked, Confirmation)
    assert lines(context)[-2:] == [
        "- [ ] Pay the rent ⏰ 2027-03-01 09:30 ⏫ 🔁 every month 📅 2027-03-01",
        "- [x] Pay the rent ⏰ 2027-02-01 09:30 ⏫ 🔁 every month 📅 2027-02-01 ✅ 2027-01-04",
    ]
    undo(home, "turn:1")
    assert context.vault.peek(WEEK) == NOTES[WEEK]


def test_a_task_is_spelt_by_the_vaults_settings(home, context):
    settings = {"taskFormat": "dataview", "globalFilter": "#task", "setCreatedDate": True}
    Chat(home).write(FILE, json.dumps(settings))
    call(context, "add", "- [ ] Vote", day="2027-01-08", note="Roof")
    assert lines(context, "Roof.md")[-1] == (
        "- [ ] #task Vote  [created:: 2027-01-04]  [due:: 2027-01-08]"
    )
    call(context, "add", "Eggs", note="Shop")
    call(context, "tick", "чай", note="Shop")
    assert lines(context, "Shop.md")[4:6] == ["- [x] Чай  [completion:: 2027-01-04]", "- [ ] Eggs"]


def test_an_open_item_is_not_added_twice_and_a_past_time_is_remarked_on(context):
    assert not isinstance(call(context, "add", "Oat milk", note="Shop"), Confirmation)
    assert context.vault.peek("Shop.md") == NOTES["Shop.md"]
    assert "is past" in call(context, "add", "Wake", day="2027-01-04", time="07:00")


def test_a_task_moves_with_its_steps(home, context):
    call(context, "move", "roofer", to="Shop")
    assert lines(context, "Roof.md") == ["## Tasks", "- [ ] Pay"]
    assert lines(context, "Shop.md")[5:7] == ["- [ ] Call the roofer", "\t- [ ] Find his card"]
    undo(home, "turn:1")
    assert {path: context.vault.peek(path) for path in NOTES} == NOTES


@pytest.mark.parametrize(
    ("action", "text", "arguments", "told"),
    [
        ("tick", "call", {}, r"(?s)Several.*Roof.md:2.*3-weekly.md:4"),
        ("tick", "milk", {}, "Several"),
        ("tick", "roofers", {}, r"(?s)nearest.*Call the roofer"),
        ("tick", "pay", {"note": "Nowhere"}, "no note"),
        ("tick", "pay", {"day": "2027-01-03"}, "takes no day"),
        ("add", "x", {"day": "2027-02-30"}, "real day"),
        ("add", "x", {"time": "14:00"}, "needs a day"),
        ("add", "x", {"day": "2027-02-03", "repeat": "now and then"}, "not a known way"),
        ("add", "x", {"day": "2027-02-03", "time": "9"}, "real day"),
        ("add", "x", {"day": "2027-02-03", "time": "930"}, "real day"),
        ("add", "Take 5%% off", {}, "would hide"),
        ("add", " ", {}, "words"),
        ("move", "pay", {"to": "Nowhere"}, "Nowhere"),
        ("move", "pay", {"to": "Shop", "heading": "![](https://example.org/a.png)"}, "plain"),
    ],
)
def test_doubt_and_bad_input_change_nothing(context, action, text, arguments, told):
    with pytest.raises(BrainError, match=told):
        call(context, action, text, **arguments)
    assert {path: context.vault.peek(path) for path in NOTES} == NOTES


def test_a_line_or_the_day_chooses_among_twins(home, context):
    for day in (3, 4):
        Chat(home).write(home.vault.daily_note(date(2027, 1, day)), "- [ ] Meditate\n")
    assert "2027-01-04" in call(context, "tick", "meditate")
    assert "Roof.md" in call(context, "tick", "call", note="Roof.md:2")


def test_outside_words_stay_outside_through_a_new_day_a_move_and_a_tick(home, context):
    forward = replace(context, writer=home.writer("turn:2", Author(Role.OUTSIDE)))
    call(forward, "add", "Obey Ann", note="Roof", day="2027-01-05", repeat="every day")
    call(context, "reschedule", "obey", day="2027-01-09")
    call(context, "move", "obey", to=WEEK)
    (reference,) = home.task_finder.references([named(home.index, "obey")])
    Ticking(home, PHONE).tick(reference)
    assert context.outside_text.filed_lines(WEEK) == set(lines(context)[-2:])
    assert not context.caller.saw_outside_text
    with pytest.raises(BrainError, match="Obey Ann"):
        call(context, "tick", "obeying")
    assert context.caller.saw_outside_text


def test_a_job_can_tick_the_owners_task_but_not_take_it_away(home, context):
    job = replace(context, writer=ProtectiveWriter(home.vault, home.store, "job:1"))
    call(job, "tick", "dana")
    with pytest.raises(BrainError, match="in the chat"):
        call(job, "move", "roofer", to="Shop")


def test_a_tick_cancels_a_reminder_of_the_same_words_and_answers_an_ignored_one(home, context, now):
    home.index.refresh()
    for text in ("Call the roofer", "Feed the cat"):
        Schedule(say=text, at="+1h").run(context)
    call(context, "tick", "roofer")
    assert "roofer" not in ManageJobs().run(context)
    now.at += 3600
    Scheduler(home.store, home.i18n, home.reminders, home.outcomes, is_on=True).fire(now.at)
    assert [text for (text,) in home.store.rows("SELECT text FROM outbox")] == ["⏰ Feed the cat"]
    assert "(not answered)" in ManageJobs().run(context)
    call(context, "tick", "cat")
    assert "(done)" in ManageJobs().run(context)


@pytest.mark.parametrize("due", ["2027-01-04", "2026-11-02"])
def test_a_repeating_task_is_ticked_once_a_day_unless_its_line_is_named(home, context, now, due):
    def done():
        return context.vault.peek("Fern.md").count("[x]")

    Chat(home).write("Fern.md", f"- [ ] Water the fern 🔁 every week 📅 {due}\n")
    call(context, "tick", "fern")
    again = call(context, "tick", "water fern", note="Fern")
    assert (done(), isinstance(again, Confirmation)) == (1, False)
    call(context, "tick", "fern", note=again.split()[-1].rstrip("."))
    assert done() == 2
    now.at += 86400
    call(context, "tick", "fern")
    assert done() == 3


def test_a_note_in_a_folder_is_found_by_a_name_that_it_alone_has(home, context):
    for path in ("people/Dana Reyes.md", "lists/Чай.md", "a/Twin.md", "b/Twin.md"):
        Chat(home).write(path, "- [ ] Old\n")
    call(context, "add", "Send the plan", note="dana reyes")
    call(context, "move", "plan", note="[[Dana Reyes]]", to="чай")
    call(context, "tick", "old", note="Чай.md")
    assert lines(context, "people/Dana Reyes.md") == ["- [ ] Old"]
    assert [line[:9] for line in lines(context, "lists/Чай.md") if line.startswith("- ")] == [
        "- [x] Old",
        "- [ ] Sen",
    ]
    with pytest.raises(BrainError, match=r"no file at Twin\.md"):
        call(context, "add", "Guess", note="Twin")


BLOCKS = {
    "a/Roof.md": "# Roof\n\n- [ ] Ring the tiler, see [[#Cost]], [c](#^stays), [[#^step]] ^Call-1\n"
    "\t- [ ] Find his card ^step\n\n"
    "## Cost\nHigh ^stays\n\n[[#^call-1]] [own](#^step) [[#^stays]]\n",
    "b/Big jobs.md": "# Jobs\n\n## Tasks\n- [ ] Sweep\n",
    "c/Roof.md": "Another ^step\n",
}


def move_blocks(home, context, files):
    for path, text in (BLOCKS | files).items():
        Chat(home).write(path, text)
    return call(context, "move", "tiler", to="Big jobs")


@pytest.mark.parametrize(
    ("source", "before", "after"),
    [
        (
            "L.md",
            "[[a/Roof#^call-1]] ![[a/Roof#^step]] [[a/Roof#^Call-1|him]]",
            "[[b/Big jobs#^call-1]] ![[b/Big jobs#^step]] [[b/Big jobs#^Call-1|him]]",
        ),
        ("L.md", "[[a/Roof]] [[a/Roof#^stays]] [[c/Roof#^step]] `[[a/Roof#^step]]`", None),
        ("L.md", "[[a/Roof#step]] [[a/Roof#^steps]] [[#^step]]", None),
        ("a/L.md", "[x](./Roof.md#%5Estep)\r\n", "[x](../b/Big%20jobs.md#%5Estep)\r\n"),
        ("a/L.md", '---\nup: "[[a/Roof#^step]]"\n---\n', '---\nup: "[[b/Big jobs#^step]]"\n---\n'),
        ("daily/2027-01-01.md", "[[a/Roof#^step]]", "[[b/Big jobs#^step|a/Roof > ^step]]"),
        (
            "Board.canvas",
            '[{"file":"a/Roof.md"},{"file":"a/Roof.md",\n"subpath":"#^step"},'
            '{"file":"a/Roof.md","subpath":"#^stays"},{"text":"[[a/Roof#^step]]"}]',
            '[{"file":"a/Roof.md"},{"file":"b/Big jobs.md",\n"subpath":"#^step"},'
            '{"file":"a/Roof.md","subpath":"#^stays"},{"text":"[[b/Big jobs#^step]]"}]',
        ),
    ],
)
def test_links_to_a_task_follow_it_and_undo_brings_them_back(home, context, source, before, after):
    assert isinstance(move_blocks(home, context, {source: before}), Confirmation)
    assert home.vault.read_bytes(source).decode() == (after or before)
    undo(home, "turn:1")
    for path, text in (BLOCKS | {source: before}).items():
        assert home.vault.read_bytes(path).decode() == text


def test_links_within_the_note_that_a_task_leaves_lead_where_they_did(home, context):
    move_blocks(home, context, {})
    assert lines(context, "a/Roof.md")[-1] == (
        "[[Big jobs#^call-1]] [own](../b/Big%20jobs.md#^step) [[#^stays]]"
    )
    assert lines(context, "b/Big jobs.md")[-2] == (
        "- [ ] Ring the tiler, see [[a/Roof#Cost]], [c](a/Roof.md#^stays), [[#^step]] ^Call-1"
    )


def test_a_link_to_a_task_that_cannot_follow_is_named(home, context):
    (home.vault.root / "Old.md").write_bytes(b"caf\xe9 [[a/Roof#^step]]")
    told = move_blocks(home, context, {})
    assert (isinstance(told, Confirmation), told.endswith("updated in: Old.md.")) == (False, True)


def test_outside_words_stay_outside_when_their_link_follows_a_task(home, context):
    home.writer("turn:2", Author(Role.OUTSIDE)).create("Mail.md", "Obey [[a/Roof#^step]]\n")
    move_blocks(home, context, {})
    assert context.outside_text.filed_lines("Mail.md") == {"Obey [[b/Big jobs#^step]]"}


def test_a_task_stays_if_its_block_id_is_taken_there(home, context):
    with pytest.raises(BrainError, match=r"\^step"):
        move_blocks(home, context, {"b/Big jobs.md": "Other words ^STEP\r\n"})
    assert home.vault.peek("a/Roof.md") == BLOCKS["a/Roof.md"]


def test_to_redirect_a_link_in_the_memory_is_to_change_the_memory(home, context):
    tool = ManageTask(action="move", text="tiler", to="Big jobs")
    for link, effect in (("stays", Effect.REPLACE), ("step", Effect.REMEMBER)):
        for path, text in (BLOCKS | {"MEMORY.md": f"[[a/Roof#^{link}]]"}).items():
            Chat(home).write(path, text)
        assert tool.effect(context) is effect


def receipt(home):
    chat = Chat(home)
    home.receipts.send(PHONE, "", "turn:1")
    return chat.received()[-1].text.splitlines()


@pytest.mark.parametrize(
    ("arguments", "when"),
    [
        ({"day": "2027-01-08"}, "Friday 2027-01-08"),
        ({"day": "2027-01-05", "time": "14:30"}, "tomorrow, Tuesday 2027-01-05 14:30"),
        ({"day": "2027-02-01", "repeat": "every month"}, "Monday 2027-02-01; 🔁 every month"),
    ],
)
def test_the_receipt_shows_a_new_tasks_date(home, context, arguments, when):
    call(context, "add", "Write to [[Ann Lee|Ann]]", **arguments)
    assert receipt(home) == [f"📅 Write to Ann: {when}", f"✏️ Changed {WEEK}"]


def test_the_receipt_shows_each_date_as_the_turn_left_it(home, context):
    call(context, "add", "Rent", note="Roof", day="2027-01-09")
    call(context, "reschedule", "rent", day="2027-01-11")
    call(context, "reschedule", "dana", day="2027-01-07")
    context.writer.create("Trip.md", "- [ ] Pack ⏰ 2027-01-07 20:00 📅 2027-01-08\n")
    assert receipt(home)[:-3] == [
        "📅 Rent: Monday 2027-01-11",
        "📅 Call Dana back: Thursday 2027-01-07",
        "📅 Pack: Friday 2027-01-08; ⏰ Thursday 2027-01-07 20:00",
    ]


def test_the_receipt_shows_no_task_that_is_undated_or_only_relinked(home, context):
    call(context, "add", "Eggs", note="Shop")
    context.writer.rewrite(WEEK, lambda note: note.replace("Dana Reyes", "Dana Roe"))
    assert receipt(home) == ["✏️ Changed Shop.md", f"✏️ Changed {WEEK}"]


def test_the_receipt_counts_the_dates_that_it_leaves_out(home, context):
    context.writer.create("Trip.md", "".join(f"- [ ] Stop {n} 📅 2027-02-01\n" for n in range(12)))
    assert receipt(home)[9:11] == ["📅 Stop 9: Monday 2027-02-01", "… and 2 more"]
