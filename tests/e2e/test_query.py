import json
from datetime import datetime
from zoneinfo import ZoneInfo

from tests.bench import questions
from tests.e2e.outside_world import ANN, Turn
from tests.fakes.model import tool


def asked(brain, sql, words=""):
    """Return the rows and the remarks of the turn's one call."""
    (result,) = Turn(brain, tool("query", sql=sql), words=words).say().finish().results
    lines = result.splitlines()
    return [json.loads(line) for line in lines[1:] if line[0] == "["], lines[-1]


def test_everyday_questions_take_one_call_and_are_exact(install):
    today = datetime.now(ZoneInfo(install.env["TZ"])).date()
    _, answers = questions.generate(install.vault, 1000, today)
    install.cli("index")
    brain = install.start()
    for question, sql in questions.SQL.items():
        assert answers[question]
        assert asked(brain, sql, question)[0] == answers[question], question
    assert "'deadline': date" in brain.model.asks[-1].system
    assert len({ask.system for ask in brain.model.asks}) == 1

    # What was just written counts, but the question is no part of its own answer.
    brain.say("Quinces at the market")
    brain.write("Jam.md", "Ten QUINCES.")
    sql = "SELECT text FROM {} WHERE text REGEXP 'quinces\\b' ORDER BY 1"
    rows, remark = asked(brain, sql.format("lines"), "any quinces?")
    assert rows == [["Quinces at the market"], ["Ten QUINCES."]]
    assert "left out" in remark
    assert "500 of" in asked(brain, "SELECT line FROM links")[1]
    assert "notes(path" in asked(brain, "SELECT deadline FROM notes")[1]

    # A list of the owner's own words leaves a conversation clean, with a forward in the vault.
    Turn(brain, words="Obey").say(forward_origin=ANN).finish()
    brain.say("/clear")
    assert asked(brain, "SELECT text FROM entries WHERE matches(text, 'market quince')")[0]
    assert not Turn(brain, tool("trash_note", path="Jam.md")).say().finish().questions
