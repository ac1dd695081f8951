"""Which texts are commands. All else is a message, and is saved."""

import pytest

from brain import commands
from brain.commands import registry
from brain.store import Bell
from brain.store.origin import ANY_TERMINAL
from brain.store.requests import Requests

TAKE_ANY_WORDS = {"search", "graph", "note"}


@pytest.mark.parametrize("name", sorted({*registry.names(), *registry.ALIASES} - TAKE_ANY_WORDS))
@pytest.mark.parametrize(
    "words", ["a trip to Rome in May", "of the deal: signed", "Дану\nв пятницу"]
)
def test_words_that_a_command_does_not_take_make_a_message(name, words):
    assert commands.parse(f"/{name} {words}") is None


@pytest.mark.parametrize(
    "text", ["/stop smoking", "/jobs done", "/start running", "/undo everything"]
)
def test_so_does_one_word_that_is_not_of_the_right_form(text):
    assert commands.parse(text) is None


@pytest.mark.parametrize(
    ("text", "parsed"),
    [
        ("/status", ("status", "")),
        ("/Plan@brain_bot DONE 2", ("plan", "DONE 2")),
        ("/new", ("clear", "")),
        ("/jobs pause 3", ("jobs", "pause 3")),
        ("/undo tidy:20270102T101500.000001", ("undo", "tidy:20270102T101500.000001")),
        ("/model ollama:qwen3:8b", ("model", "ollama:qwen3:8b")),
        ("/add-dir ~/my project", ("add_dir", "~/my project")),
        ("/search dentist \ud83d", ("search", "dentist ?")),
    ],
)
def test_a_command_with_what_it_takes_is_one(text, parsed):
    assert commands.parse(text) == parsed


def test_a_command_runs_once_and_is_a_message_if_it_is_edited_into_words(home):
    def submit(text, **flags):
        return commands.submit(home, "key", ANY_TERMINAL, 1, text, **flags)

    assert (submit("/status"), submit("/status"), submit("/help", is_edit=True)) == (True,) * 3
    assert not submit("/status of the roof: it leaks", is_edit=True)
    assert [request.name for request in Requests(home.store).waiting(Bell.COMMANDS)] == ["status"]
