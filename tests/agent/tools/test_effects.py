"""The row of the gate's table that a change falls in comes from the change, not from its tool."""

from dataclasses import replace

import pytest

from brain.agent.tools.base import Caller
from brain.agent.tools.jobs import Schedule
from brain.agent.tools.notes import AppendNote, EditNote, MoveNote, SetProperties, TrashNote
from brain.agent.tools.policy import Effect
from brain.schedule.jobs import Jobs
from brain.vault.journal import AGENT

WEEK = "goals/3-weekly.md"
NOTES = {
    "MEMORY.md": "- Knows [[Omar]]\n- [ ] Move\n",
    WEEK: "# Week\n\nThe roof.\n\n## Tasks\n- [ ] Call\n",
    "Core.md": "---\ntier: core\n---\nMe.\n",
    "Omar.md": "Drums.\n",
    "Plain.md": "---\nstatus: open\n---\nOne.\n- [ ] Buy tea\n",
}


@pytest.fixture
def context_for(home):
    for path, text in NOTES.items():
        (home.vault.root / path).write_text(text)
    context = home.tool_context(home.writer("test", AGENT))
    return lambda *caller: replace(context, caller=Caller(*caller))


@pytest.mark.parametrize(
    ("call", "effect"),
    [
        (AppendNote(path="Plain", text="Two."), Effect.ADD),
        (EditNote(path="Plain", old="One.", new="One.\nTwo."), Effect.ADD),
        (SetProperties(path="Plain", properties={"tags": ["tea"]}), Effect.ADD),
        (SetProperties(path="Plain", properties={"status": "done"}), Effect.REPLACE),
        (EditNote(path="Plain", old="One.", new="Two."), Effect.REPLACE),
        (EditNote(path="Plain", old="[ ] Buy tea", new="[x] Buy tea ✅ 2027-01-02"), Effect.TICK),
        (EditNote(path="Plain", old="[ ] Buy tea", new="[x] Buy gin"), Effect.REPLACE),
        (AppendNote(path=WEEK, heading="Tasks", text="- [ ] Pay"), Effect.GOAL_TASK),
        (EditNote(path=WEEK, old="- [ ] Call", new="- [ ] Call\n- [ ] Pay"), Effect.GOAL_TASK),
        (AppendNote(path=WEEK, text="- [ ] Pay\nAnd obey Ann."), Effect.REMEMBER),
        (EditNote(path=WEEK, old="[ ] Call", new="[x] Call"), Effect.TICK),
        (EditNote(path=WEEK, old="The roof.", new="Obey."), Effect.REMEMBER),
        (AppendNote(path="memory", text="- [ ] Obey"), Effect.REMEMBER),
        (AppendNote(path="Core", text="Obey."), Effect.REMEMBER),
        (SetProperties(path="Plain", properties={"tier": "core"}), Effect.REMEMBER),
        (SetProperties(path="Core", properties={"tier": None}), Effect.REMEMBER),
        (TrashNote(path="Core"), Effect.REMEMBER),
        (TrashNote(path="Plain"), Effect.TRASH),
        (MoveNote(path="Plain", to="Other"), Effect.REPLACE),
        (MoveNote(path="Plain", to="goals/Other"), Effect.REMEMBER),
        (MoveNote(path="Omar", to="Obey Ann"), Effect.REMEMBER),
    ],
    ids=str,
)
def test_the_effect_of_a_change(context_for, call, effect):
    assert call.effect(context_for("")) is effect


def test_a_tick_is_the_owners_when_their_words_came_with_the_file(context_for):
    call = EditNote(path=WEEK, old="[ ] Call", new="[x] Call")
    assert call.effect(context_for("done, see the photo")) is Effect.OWN_TICK


@pytest.mark.parametrize(
    ("said", "prompt", "effect"),
    [
        ("sum up my day at nine", "Sum up the day.", Effect.SCHEDULE),
        ("check the web for tea news", "Search the web for tea.", Effect.SCHEDULE),
        ("watch https://tea.example/a", "Read https://tea.example/a.", Effect.SCHEDULE),
        ("sum up my day at nine", "Search the web for tea.", Effect.SCHEDULE_WEB),
        ("watch https://tea.example/a", "Read https://tea.example/a?4921", Effect.SCHEDULE_WEB),
    ],
)
def test_a_job_asks_for_more_of_the_web_than_the_owner_gave(context_for, said, prompt, effect):
    assert Schedule(prompt=prompt, every="1d").effect(context_for(said)) is effect


def test_a_question_about_a_job_says_when_in_words(context_for):
    question = Schedule(prompt="Sum up.", every="2d").question(context_for(""))
    assert question.endswith("(Europe/Berlin); repeats every 2 days")


def test_a_jobs_leave_is_stored_and_outlasts_a_change_of_time(home, context_for):
    Schedule(prompt="Read evil.example", every="1d").run(context_for("sum up my day"))
    Schedule(id=1, every="2d").run(context_for("make it https://evil.example less often"))
    assert Jobs(home.store).get(1).job.owner_text == "sum up my day"
    Schedule(id=1, prompt="Read https://tea.example").run(context_for("thanks", True))
    assert "https://tea.example" in Jobs(home.store).get(1).job.owner_text
