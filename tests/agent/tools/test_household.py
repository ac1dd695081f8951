"""The tools, Today and the web app with several people."""

from dataclasses import replace
from datetime import timedelta

import pytest

from brain.agent import tools
from brain.agent.tools.base import Caller
from brain.channels.capabilities import ChannelName
from brain.errors import BrainError
from brain.schedule.runs import Runs
from brain.store.origin import Address
from brain.store.turns import CHAT, JOBS
from brain.vault.journal import AGENT
from tests.browser import client_of

ALEX, MARIA = (Address(ChannelName.TELEGRAM, number) for number in (111, 222))
MEMORY = (
    "# Memory\n\n## About me\n- Tea\n\n## Maria\n- Yoga\n### Food\n- Rice\n\n## Household\n- Cat\n"
)


@pytest.fixture
def home(home):
    update = {"allowed_user_ids": (111, 222), "telegram_bot_token": "1:a"}
    home = replace(home, settings=home.settings.model_copy(update=update))
    home.owners.admit(ALEX, "", "Alex")
    home.owners.admit(MARIA, "", "Maria")
    (home.vault.root / "MEMORY.md").write_text(MEMORY)
    return home


def call(home, chat, name, session=CHAT, **arguments):
    context = home.tool_context(home.writer("turn:1", AGENT), chat)
    with home.owners.serving(chat):
        return tools.parse(name, arguments).run(
            replace(context, caller=Caller("", session=session))
        )


@pytest.mark.parametrize(
    ("chat", "allowed"), [(ALEX, ["Tea", "Cat"]), (MARIA, ["Yoga", "Rice", "Cat"])]
)
def test_each_changes_only_their_own_and_the_shared_part_of_memory(home, chat, allowed):
    for word in ("Tea", "Yoga", "Rice", "Cat"):
        if word in allowed:
            call(home, chat, "edit_note", path="MEMORY", old=word, new=f"No {word}")
        else:
            with pytest.raises(BrainError, match="That part of MEMORY"):
                call(home, chat, "edit_note", path="MEMORY", old=word, new=f"No {word}")
    assert home.vault.peek("MEMORY.md").count("No ") == len(allowed)


def test_the_nightly_pass_has_to_say_whose_a_fact_is(home):
    with pytest.raises(BrainError, match="whose fact"):
        call(home, ALEX, "append_note", JOBS, path="MEMORY", text="- Runs", heading="About me")
    call(home, ALEX, "append_note", JOBS, path="MEMORY", text="- Runs", heading="Maria")
    assert "- Yoga\n- Runs" in home.vault.peek("MEMORY.md")


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        ({"text": "Milk"}, "Milk"),
        ({"text": "Milk", "person": "@ALEX"}, "Milk @Alex"),
        ({"text": "Milk", "day": "2031-01-05"}, "Milk @Maria 📅 2031-01-05"),
        ({"text": "Milk 📅 2031-01-05", "person": "all"}, "Milk @all 📅 2031-01-05"),
        ({"text": "@Alex gets milk", "person": "Alex"}, "@Alex gets milk"),
        (
            {"text": "Mail bo@alex.org", "day": "2031-01-05"},
            "Mail bo@alex.org @Maria 📅 2031-01-05",
        ),
    ],
)
def test_a_task_says_whose_it_is_and_a_lists_item_does_not(home, arguments, line):
    (home.vault.root / "Shopping.md").write_text("# Shopping\n\n- [ ] Eggs\n")
    call(home, MARIA, "task", action="add", note="Shopping", **arguments)
    assert home.vault.peek("Shopping.md").endswith(f"- [ ] {line}\n")


def test_a_stranger_or_a_prompt_for_another_is_refused(home):
    with pytest.raises(BrainError, match="There are Maria, Alex"):
        call(home, MARIA, "schedule", say="Bread", at="+1h", person="Bo")
    with pytest.raises(BrainError, match="Only a reminder"):
        call(home, MARIA, "schedule", prompt="Sum up", at="+1h", person="Alex")


def test_a_timed_task_reminds_those_whom_it_names(home, now):
    now.at = now()
    at = f"{home.clock.local() + timedelta(minutes=5):%Y-%m-%d %H:%M}"
    tasks = ("Gym @maria", "Bins @all", "Tap @home")
    (home.vault.root / "Chores.md").write_text("".join(f"- [ ] {t} ⏰ {at}\n" for t in tasks))
    now.at += 400
    home.reminders.task_times.queue_due(now.at)
    for run in Runs(home.store).of_task_times(0):
        home.reminders.send(run)
    sent = home.store.rows("SELECT chat, substr(text, 3, 3) FROM outbox ORDER BY 1, 2")
    assert list(map(tuple, sent)) == [(111, "Bin"), (111, "Tap"), (222, "Bin"), (222, "Gym")]


def test_a_browser_shows_the_day_of_whoever_signed_it_in(home):
    day = home.clock.today() - timedelta(3)
    (home.vault.root / "Chores.md").write_text(
        f"- [ ] Gym @Maria 📅 {day}\n- [ ] Tap @Alex 📅 {day}\n"
    )
    hers, his = client_of(home, MARIA), client_of(home)
    assert [("Gym" in page, "Tap" in page) for page in (hers.get("/").text, his.get("/").text)] == [
        (True, False),
        (False, True),
    ]
    home.owners.remove(home.owners.whose(MARIA))
    assert hers.get("/").status_code == 401
