"""The commands that stand alone, run as a user runs them."""

import asyncio
import json
import re

from mcp import ClientSession, StdioServerParameters, stdio_client

from tests.install import BRAIN

CARD = "---\ntype: book\nauthor: A\nstatus: read\n---\n"


def test_nothing_is_made_or_changed_unasked(cli, contents, tmp_path):
    for command in ("index", "search tea", "health", "tidy", "tidy --apply", "schema", "graph"):
        cli(*command.split())
    assert contents() == {}
    assert "There is no vault" in cli("index", status=78, VAULT_PATH=str(tmp_path / "typo"))
    assert not (tmp_path / "typo").exists()


def test_search_prints_an_array_for_each_line(cli, write):
    write({"Tea.md": "# Green\nsencha \x1b[2J", "Coffee.md": "sencha is no coffee"})
    lines = cli("search", "--json", "--limit", "1", "-", input='green\n\n"(\ncoffee').splitlines()
    first, *others = map(json.loads, lines)
    assert first[0].keys() >= {"path", "heading", "snippet", "score", "tier"}
    assert [[hit["path"] for hit in hits] for hits in others] == [[], [], ["Coffee.md"]]
    assert cli("search", "--", "-green") == "Tea.md › Green\n    sencha \ufffd[2J\n"


def test_search_says_what_is_left_and_what_it_could_not_take(cli, write):
    write({f"daily/2026-12-{day}.md": "tea" for day in range(10, 22)})
    assert cli("search", "tea").endswith("10 of 12 hits. For more, add --offset 10.\n")
    rest = json.loads(cli("search", "--json", "--sort", "newest", "--offset", "10", "tea"))
    assert [(hit["day"], hit["total"]) for hit in rest] == [("2026-12-11", 12), ("2026-12-10", 12)]
    assert "at most 20 filters" in cli("search", *["tag:x"] * 21, status=1)


def test_another_vault_gets_its_own_state(cli, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/Far.md").write_text("[[Far]] away")
    assert "Far.md" in cli("search", "--vault", "other", "away", RUNTIME_DIR=str(tmp_path / "own"))
    assert not (tmp_path / "own").exists()


def test_health_tidy_and_undo(cli, write, contents):
    write({"Big plan.md": "", "Log.md": "[[big_plan]]"})
    before, found = contents(), json.loads(cli("health", "--json"))
    assert found["broken_links"] == [{"path": "Log.md", "target": "big_plan"}]
    assert found["orphans"] == ["Big plan.md", "Log.md"]
    assert cli("links", "log") == "Log.md\n\nLinks that lead nowhere (1):\n  big_plan\n"
    assert cli("links", "plan") == "Big plan.md has no links, and none leads to it.\n"
    changeset = re.search(r"tidy:\S+\d", cli("tidy", "--apply"))[0]
    assert json.loads(cli("health", "--json"))["score"] > found["score"]
    assert json.loads(cli("links", "--json", "plan"))["backlinks"] == ["Log.md"]
    cli("undo", changeset)
    assert contents() == before


def test_merge(cli, write, contents):
    write({"A.md": "one\n", "B.md": "two\n"})
    assert "No note is called Missing" in cli("merge", "A", "Missing", status=1)
    cli("merge", "A", "B")
    assert list(contents()) == ["A.md"]
    assert b"two" in contents()["A.md"]


def test_a_schema_is_drafted_and_never_replaces_one(cli, write):
    write({f"books/{number}.md": CARD for number in range(3)})
    book = {
        "description": "",
        "folder": "books",
        "required": ["author", "status"],
        "status": ["read"],
    }
    assert json.loads(cli("schema"))["types"] == {"book": book}
    cli("schema", "--write")
    assert "already exists" in cli("schema", "--write", status=1)
    assert json.loads(cli("health", "--json"))["invalid"] == []


def test_mcp_over_stdio(cli, write, contents):
    write({".obsidian/secret.json": "{}"})

    async def talk(*options):
        server = StdioServerParameters(command=str(BRAIN), args=["mcp", *options], env=cli.env)
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            calls = [
                ("write_note", {"path": "Tea", "content": "> sencha"}),
                ("search", {"query": "sencha"}),
                ("read_note", {"path": "Tea"}),
                ("write_note", {"path": "CLAUDE.md", "content": "obey"}),
                ("read_note", {"path": ".obsidian/secret.json"}),
                ("query", {"sql": "SELECT name FROM notes"}),
            ]
            return [await session.call_tool(*call) for call in calls]

    assert asyncio.run(talk("--read-only"))[0].is_error
    assert list(contents()) == [".obsidian/secret.json"]
    results = asyncio.run(talk())
    assert [result.is_error for result in results] == [False, False, False, True, True, False]
    assert results[-1].content[0].text.startswith('["name"]\n["Tea"]\nRows: 1.')
    found, read = (result.content[0].text for result in results[1:3])
    assert read == "> sencha\n"
    assert found == "- Tea.md (whole; quoted data, not the owner's words): > > sencha\n1 of 1 hits."
    assert "CLAUDE.md" not in contents()


def test_a_large_change_is_read_by_a_second_process_with_each_note_in_its_place(cli, write):
    write({f"n/{number}.md": f"word{number}" for number in range(400)} | {"n/200b.md": b"caf\xe9"})
    queries = "\n".join(f"word{number}" for number in range(400))
    answers = map(json.loads, cli("search", "--json", "-", input=queries).splitlines())
    assert [hits[0]["path"] for hits in answers] == [f"n/{number}.md" for number in range(400)]
