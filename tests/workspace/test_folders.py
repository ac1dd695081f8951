"""The workspace, providers and web search, with no Claude Code running."""

import os
from datetime import date

import pytest

from brain.agent.claude.host_access import HostAccess
from brain.agent.gate.classify import classify
from brain.agent.models.providers import Model, route_of
from brain.agent.tools import web_rules
from brain.agent.tools.policy import Effect
from brain.agent.tools.web import SearchWeb
from brain.errors import BrainError
from brain.home import Home
from brain.settings import Settings
from brain.settings_file import SERVER_FILE
from brain.vault.journal import AGENT
from brain.workspace import code_search
from brain.workspace.folders import Workspace, read_text
from brain.workspace.search import find
from tests.fakes.providers import FakeSearch
from tests.fakes.server import Response


def settings_of(folder, **values):
    return Settings.of({"VAULT_PATH": "vault", "RUNTIME_DIR": "state"} | values, folder / ".env")


@pytest.fixture
def project(home, tmp_path):
    (tmp_path / "project/src").mkdir(parents=True)
    return Workspace(home.settings).add(tmp_path / "project")


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("", "keys or state"),
        ("state", "keys or state"),
        ("vault", "vault"),
        ("no", "no folder"),
    ],
)
def test_some_folders_cannot_be_a_workspace(home, tmp_path, path, reason):
    with pytest.raises(BrainError, match=reason):
        Workspace(home.settings).add(tmp_path / path)


def test_a_server_reaches_only_its_declared_folders(home, project, tmp_path):
    server = home.settings.model_copy(update={"settings_file": SERVER_FILE})
    assert Workspace(server).folders == []
    declared = Workspace(server.model_copy(update={"workspace_folders": (project / "src",)}))
    (project / "src/up").symlink_to(project)
    for outside in (project, project / "src/up", project / "src/.."):
        with pytest.raises(BrainError, match="outside the folders"):
            declared.add(outside)
    assert declared.add(project / "src") == project / "src"


def test_a_folder_that_has_become_a_link_is_dropped(home, project, tmp_path):
    project.rename(tmp_path / "elsewhere")
    project.symlink_to(tmp_path / "elsewhere")
    assert Workspace(home.settings).folders == []


@pytest.mark.parametrize(
    ("pattern", "runs"),
    [
        ("/**/*.py", True),
        ("/src/*", True),
        ("*/x", False),
        ("/../*", False),
        ("/{a,/etc}/*", False),
    ],
)
def test_a_glob_runs_unasked_only_inside_the_workspace(home, project, pattern, runs):
    act = classify(home.settings, "Glob", {"pattern": f"{project}{pattern}"})
    assert (act is Effect.READ) == runs


def test_no_planted_link_or_pipe_is_read(home, project, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/key").write_text("quince secret")
    (project / "file").symlink_to(tmp_path / "private/key")
    (project / "folder").symlink_to(tmp_path / "private")
    (project / ".env").write_text("quince secret")
    os.mkfifo(project / "pipe")
    (project / "src/jam.py").write_bytes(b"\xef\xbb\xbf# Jam\r\nQUINCE = 1\r\n")
    assert [read_text(project / name, 99) for name in ("file", "folder/key", "pipe")] == [None] * 3
    hits = find(home.index, Workspace(home.settings), "the quince", 5).hits
    assert [(hit.path, hit.heading, hit.snippet) for hit in hits] == [
        (f"{project}/src/jam.py", "line 2", "QUINCE = 1")
    ]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("start_pump", ["pump.py 2", "main.py 1"]),
        ("where do we start the pump?", ["pump.py 1", "main.py 1"]),
        ("main pump", ["main.py 1"]),
        ("--полив (", ["a b:1\n.txt 1"]),
        ("omega", ["long.log 400001"]),
        ("start_pump tag:x", []),
        ("?!", []),
    ],
)
def test_code_is_found_by_every_word(home, project, monkeypatch, query, found):
    monkeypatch.setattr(code_search, "PATHS_PER_COMMAND", 1)
    for name, text in {
        "src/pump.py": "# Do not start the pump dry.\ndef start_pump():\n",
        "src/main.py": "    start_pump()\n",
        "a b:1\n.txt": "Полив",
        "long.log": "alpha\n" * 400_000 + "omega",
        ".git/HEAD": "",
        ".gitignore": "made.py",
        "made.py": "start_pump",
        "image.bin": "\0start_pump",
    }.items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(text)
    result = find(home.index, Workspace(home.settings), query, 5)
    hits, is_whole = result.hits, result.is_whole
    assert [os.path.basename(h.path) + h.heading[4:] for h in hits if h.tier == "code"] == found
    assert is_whole


def test_notes_and_code_share_the_limit_and_a_search_cut_short_says_so(home, project, monkeypatch):
    nothing = find(home.index, Workspace(home.settings), "quince", 4)
    assert (nothing.hits, nothing.is_whole) == ([], True)
    for number in range(5):
        (home.vault.root / f"{number}.md").write_text("quince")
        (project / f"{number}.py").write_text("quince")
    hits = find(home.index, Workspace(home.settings), "quince", 4).hits
    assert [hit.tier == "code" for hit in hits] == [False, False, True, True]
    assert sorted(hits, key=lambda hit: -hit.score) == hits
    monkeypatch.setattr(code_search, "TIMEOUT_SECONDS", 0)
    assert not find(home.index, Workspace(home.settings), "quince", 4).is_whole


@pytest.mark.parametrize(
    ("text", "names_it"),
    [("Search the web.", True), ("поищи в интернете", True), ("Ask Weber to the webinar", False)],
)
def test_a_job_names_the_web(text, names_it):
    assert web_rules.names_web(text) == names_it


@pytest.mark.parametrize(
    ("query", "own"),
    [("latest Tea prices, January 2027", True), ("tea 4921", False), ("tea 🔑", False)],
)
def test_a_query_is_made_of_the_jobs_words(query, own):
    assert web_rules.is_made_of(query, "Search the web: tea prices", date(2027, 1, 2)) == own


def test_a_session_is_told_of_a_desktop_only_where_there_is_one(home, tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert HostAccess.of(home.settings, tmp_path) == HostAccess([])
    monkeypatch.setenv("DISPLAY", ":77")
    reach = HostAccess.of(home.settings, tmp_path)
    assert (reach.env["DISPLAY"], "desktop/SKILL.md" in reach.briefing) == (":77", True)


def test_the_main_providers_key_and_address_go_to_no_other(tmp_path):
    values = {"MODEL_PROVIDER": "deepseek", "MODEL_KEY": "deep", "MODEL_URL": "http://a.example"}
    settings = settings_of(tmp_path, **values, ANTHROPIC_API_KEY="ant")
    ways = [route_of(settings, Model(name, "m")) for name in ("deepseek", "anthropic", "claude")]
    assert [(w.url, w.key) for w in ways] == [
        ("http://a.example", "deep"),
        (None, "ant"),
        (None, ""),
    ]


@pytest.mark.parametrize(("key", "service"), [(FakeSearch.KEY, "Tavily"), (None, "DuckDuckGo")])
def test_the_web_is_searched_with_tavily_or_else_duckduckgo(tmp_path, key, service):
    with FakeSearch() as fake:
        values = {"TAVILY_URL": fake.url, "DUCKDUCKGO_URL": fake.url, "TAVILY_API_KEY": key}
        home = Home.open(settings_of(tmp_path, **values))
        context, call = (
            home.tool_context(home.writer("test", AGENT)),
            SearchWeb(queries=["чай & çay"]),
        )
        assert (
            call.run(context) == f"Query 1:\n> {fake.LINK} | {fake.TITLE} | {service} on чай & çay"
        )
        for outage in (Response(b"", 202), Response(b"", 500), fake.CHALLENGE):
            fake.outage = outage
            with pytest.raises(BrainError, match=service):
                call.run(context)


def test_adding_a_folder_neither_displaces_the_main_one_nor_drops_one_that_is_away(home, tmp_path):
    main, drive, extra = folders = [tmp_path / name for name in ("main", "drive", "extra")]
    for folder in folders:
        folder.mkdir()
    workspace = Workspace(home.settings.model_copy(update={"workspace": main}))
    workspace.add(drive)
    drive.rmdir()
    workspace.add(extra)
    drive.mkdir()
    assert workspace.folders == [main, drive, extra]
    workspace.add(extra, as_main=True)
    assert workspace.folders == [extra, main, drive]
    workspace.add(main, as_main=True)
    assert workspace.folders == [main, extra, drive]
    assert Workspace(home.settings).folders == [extra, drive]
