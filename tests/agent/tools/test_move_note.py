import pytest

from brain.agent import tools
from brain.memory.graph import Graph
from brain.vault.journal import AGENT
from brain.vault.undo import reverse


def move(home, files, path, to):
    for name, text in files.items():
        (home.vault.root / name).parent.mkdir(parents=True, exist_ok=True)
        (home.vault.root / name).write_bytes(text.encode("latin-1"))
    return tools.parse("move_note", {"path": path, "to": to}).run(
        home.tool_context(home.writer("move", AGENT))
    )


@pytest.mark.parametrize(
    ("source", "before", "after"),
    [
        (
            "L.md",
            "[[Old]] [[old#H|x]] ![[a/Old]] `[[Old]]`",
            "[[New one]] [[New one#H|x]] ![[b/New one]] `[[Old]]`",
        ),
        (
            "a/L.md",
            "[x](Old.md)\r\n[y](./Old.md#h)",
            "[x](../b/New%20one.md)\r\n[y](../b/New%20one.md#h)",
        ),
        ("L.md", '---\nup: "[[Old]]"\n---\n', '---\nup: "[[New one]]"\n---\n'),
        (
            "Board.canvas",
            '{"nodes":[\n\t{"file":"a/Old.md"},{"text": "\\"a\\"\\n[[Old]]"},{"text":"a/Old.md"}]}',
            '{"nodes":[\n\t{"file":"b/New one.md"},{"text": "\\"a\\"\\n[[New one]]"},'
            '{"text":"a/Old.md"}]}',
        ),
        ("daily/2027-01-01.md", "## 09:00 [text]\n[[Old]]\n", "## 09:00 [text]\n[[New one|Old]]\n"),
    ],
)
def test_links_follow_and_one_undo_brings_them_back(home, source, before, after):
    move(home, {"a/Old.md": "x", source: before}, "a/Old", "b/New one")
    assert home.vault.peek(source) == after
    reverse(home.writer("undo", AGENT), "move")
    assert (home.vault.peek(source), home.vault.peek("a/Old.md")) == (before, "x")


def test_every_link_leads_where_it_did(home):
    files = {"a/Old.md": "[n](./Near.md) [[Old#Top]]", "a/Near.md": "", "c/Plan.md": ""}
    move(home, files | {"L.md": "[[Plan]]", "M.md": "[[Old]]"}, "a/Old", "Plan")
    graph = Graph.of(home.index)
    links = [graph.links[path] for path in ("Plan.md", "L.md", "M.md")]
    assert links == [{"a/Near.md"}, {"c/Plan.md"}, {"Plan.md"}]
    assert graph.broken_links == []


def test_a_note_that_cannot_be_changed_is_named(home):
    report = move(home, {"Old.md": "", "Latin.md": "café [[Old]]"}, "Old", "New")
    assert report == "Moved to New.md. Links could not be updated in: Latin.md."
