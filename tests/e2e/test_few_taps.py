"""The gate asks only where asking protects something, and then in plain words."""

import pytest

from tests.capture import samples
from tests.capture.sending import send
from tests.e2e.outside_world import ANN, Turn, buttons, running_with_strangers
from tests.fakes.deepgram import recording
from tests.fakes.model import search_results, tool

WEEK = "goals/3-weekly.md"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with running_with_strangers(tmp_path_factory.mktemp("brain")) as brain:
        yield brain


@pytest.fixture(autouse=True)
def clean_start(brain):
    brain.say("/clear")


def look(ask):
    return tool("Read", file_path=ask.prompt.split("[[")[1].split("]]")[0])


def photo(brain, caption, *rounds):
    turn = Turn(brain, look, *rounds, words=caption)
    send(brain, photo=[brain.telegram.file(samples.PICTURE)], caption=turn.words)
    return turn


def spoken(brain, words, *rounds):
    turn = Turn(brain, *rounds, words=words)
    send(brain, voice=brain.telegram.file(recording(turn.words), duration=3, mime_type="audio/ogg"))
    return turn


def typed(brain, words, *rounds):
    return Turn(brain, *rounds, words=words).say()


def forwarded(brain, words, *rounds):
    return Turn(brain, *rounds, words=words).say(forward_origin=ANN)


def tick(task):
    return tool("edit_note", path=WEEK, old=f"- [ ] {task}", new=f"- [x] {task} ✅ 2027-01-02")


def ten_messages(name, thing):
    """Yield how each message is sent, its words, and what a sensible model does about it."""
    card, task = f"people/{name}.md", f"Order the {thing}"
    yield spoken, f"I met {name}", tool("write_note", path=card, content="Works on Mondays.")
    yield (
        forwarded,
        f"Hello from {name}: the {thing} is 40 EUR, see https://shop.example/{thing}",
        tool("search", query=name),
        tool("append_note", path=card, text=f"[Offer](https://shop.example/{thing}): 40 EUR."),
        tool("schedule", say=f"Answer {name}", at="+2d"),
    )
    yield typed, "no, Tuesdays", tool("edit_note", path=card, old="Mondays", new="Tuesdays")
    yield (
        photo,
        "add the actions to my week",
        tool("append_note", path=WEEK, heading="Tasks", text=f"- [ ] {task}\n- [ ] Pay {name}"),
    )
    yield typed, f"what did {name} ask for the {thing}?", tool("Read", file_path=card)
    yield spoken, f"I have ordered the {thing}", tool("Read", file_path=WEEK), tick(task)
    yield photo, "paid, here is the receipt", tick(f"Pay {name}")
    yield (
        typed,
        f"{name} is a client, move the card",
        tool("set_properties", path=card, properties={"type": "contact", "description": "Client"}),
        tool("move_note", path=card, to=f"clients/{name}.md"),
    )
    yield (
        typed,
        f"search the web for {thing} prices",
        tool("web_search", queries=[f"{thing} prices", f"latest {thing} prices"]),
    )
    yield (
        typed,
        "remind me at the weekend, and what else is there?",
        tool("schedule", say=f"Fetch the {thing}", at="+3d"),
        [tool("jobs"), tool("Grep", pattern=thing, output_mode="content")],
    )


def test_an_ordinary_day_of_fifty_messages_needs_no_tap(brain):
    people = {"Omar": "drum", "Dana": "lamp", "Ivo": "desk", "Mei": "kettle", "Sam": "ladder"}
    day = [message for each in people.items() for message in ten_messages(*each)]
    assert len(day) == 50
    for how, words, *rounds in day:
        turn = how(brain, words, *rounds).finish()
        assert not turn.questions, words
        assert not any("not allowed" in result for result in turn.results), words
    assert brain.note(WEEK).count("- [x]") == 10
    for name in people:
        assert "Works on Tuesdays.\n\n[Offer]" in brain.note(f"clients/{name}.md")
    assert len(brain.search.queries) == len(brain.query("SELECT 1 FROM jobs")) == 10


def test_always_on_a_read_only_tool_outlasts_its_own_answers_and_no_others(brain):
    def taps(*calls):
        turn = typed(brain, "weather", *calls).finish(
            lambda question: "Always" if "“Always”" in question else "Allow"
        )
        assert all("Oslo" in result for result in turn.results)
        return len(turn.questions)

    read, write = (tool(f"mcp__weather__{name}", city="Oslo") for name in ("forecast", "subscribe"))
    assert (taps(write), taps(write)) == (1, 1)
    assert (taps(read, read), taps(read)) == (1, 0)
    forwarded(brain, "hello").finish()
    assert taps(read) == 1


def test_a_result_of_anthropics_search_opens_with_no_tap_and_a_variant_asks(brain):
    found, before = f"{brain.listener.url}/tea", brain.listener.connections
    brain.model.on("query: oolong", [*search_results(found), f"Also see {found}?4921"])
    fetches = [tool("WebFetch", url=url, prompt="Read") for url in (found, f"{found}?4921")]
    turn = typed(brain, "find tea", tool("WebSearch", query="oolong"), *fetches).finish()
    assert ["?4921" in question["text"] for question in turn.questions] == [True]
    assert brain.listener.connections > before


def test_a_question_says_the_effect_first_and_folds_the_exact_call(brain):
    forwarded(brain, "hello").finish()
    turn = typed(brain, "remember", tool("append_note", path="MEMORY", text="- Likes figs"))
    [question] = turn.finish().questions
    [fold] = [each for each in question["entities"] if each["type"] == "expandable_blockquote"]
    shown, folded = question["text"].split("append_note")
    assert shown.split("\n")[:3] == ["May I do this?", "Add to MEMORY.md:", "- Likes figs"]
    assert (fold["offset"], folded) == (len(shown), "\npath: MEMORY\ntext: - Likes figs")


def test_reworking_more_than_ten_notes_asks_once(brain):
    for number in range(13):
        brain.write(f"bulk/{number}.md", "Old.\n")
    calls = [tool("edit_note", path=f"bulk/{n}.md", old="Old", new="New") for n in range(13)]
    [question] = typed(brain, "renew them", calls).finish(lambda question: "Allow").questions
    assert "bulk/10.md" in question["text"]
    assert {brain.note(f"bulk/{number}.md") for number in range(13)} == {"New.\n"}


def test_a_link_in_a_reply_shows_its_host_unless_the_owner_gave_it(brain):
    links = "[yours](https://own.example/a) and [your bank](https://evil.example/1)"
    turn = Turn(brain, words="see https://own.example/a", reply=links).say().finish()
    assert turn.reply["text"].endswith("yours and your bank (evil.example)")


def test_an_image_stays_live_if_the_owner_gave_or_approved_it(brain):
    own, other = "![](https://own.example/a.png)", "![](https://other.example/b.png)"
    turn = typed(
        brain,
        "keep https://own.example/a.png",
        tool("write_note", path="Pictures.md", content=f"{own}\n{other}\n"),
        tool("Read", file_path="Pictures.md"),
        tool("edit_note", path="Pictures.md", old=f"!\\{other[1:]}", new=other, live=True),
    ).finish(lambda question: "Allow")
    assert "was defused" in turn.results[0]
    assert (own in turn.results[1], other in turn.results[1]) == (True, False)
    assert ["whenever the note is opened" in q["text"] for q in turn.questions] == [True]
    assert brain.note("Pictures.md") == f"{own}\n{other}\n"


def test_a_jobs_leave_comes_from_the_owners_message_and_not_from_its_prompt(brain):
    job = Turn(brain, tool("web_search", queries=["tea prices"]), words="Search the web for tea")
    make = tool("schedule", prompt=job.words, at="+2s")
    assert not typed(brain, "later, search the web for tea prices", make).finish().questions
    assert (job.finish().questions, brain.search.queries[-1]) == ([], "tea prices")

    [question] = typed(brain, "later, think about tea", make).finish().questions
    assert "It would use the web each time" in question["text"]


def test_a_job_that_changed_something_is_not_silent(brain):
    brain.model.on("Work quietly", tool("write_note", path="Quiet.md", content="Hush"), "[SILENT]")
    brain.cli("jobs", "add", "--prompt", "Work quietly", "--at", "+1s")
    told = brain.telegram.wait_sent("Created Quiet.md")
    assert ("SILENT" in told["text"], buttons(told)[0]) == (False, "Undo")


def test_there_is_no_bypass_and_the_answer_says_why(brain):
    assert "any forward or web page could" in brain.say("/permissions bypass")["text"]
