"""The workspace, providers and web search, with no Claude Code running."""

import os

import pytest

from brain.agent.builtin_calls import classify
from brain.agent.code_search import search_code
from brain.agent.policy import Act
from brain.agent.providers import Model, route
from brain.agent.reach import Reach
from brain.agent.tools.base import Desk
from brain.agent.tools.web import SearchWeb
from brain.agent.workspace import Workspace, read_text
from brain.errors import BrainError
from brain.home import Home
from brain.settings import SERVER_FILE, Settings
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
    act = classify(home.settings, "Glob", {"pattern": f"{project}{pattern}"}, "")
    assert (act is Act.READ) == runs


def test_no_planted_link_or_pipe_is_read(home, project, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/key").write_text("quince secret")
    (project / "file").symlink_to(tmp_path / "private/key")
    (project / "folder").symlink_to(tmp_path / "private")
    (project / ".env").write_text("quince secret")
    os.mkfifo(project / "pipe")
    (project / "src/jam.py").write_bytes(b"\xef\xbb\xbf# Jam\r\nQUINCE = 1\r\n")
    assert [read_text(project / name, 99) for name in ("file", "folder/key", "pipe")] == [None] * 3
    assert search_code(home.settings, "the quince") == [
        (1, f"{project}/src/jam.py:2", "QUINCE = 1")
    ]


def test_a_session_is_told_of_a_desktop_only_where_there_is_one(home, tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert Reach.of(home.settings, tmp_path) == Reach([])
    monkeypatch.setenv("DISPLAY", ":77")
    reach = Reach.of(home.settings, tmp_path)
    assert (reach.env["DISPLAY"], "desktop/SKILL.md" in reach.briefing) == (":77", True)


def test_the_main_providers_key_and_address_go_to_no_other(tmp_path):
    values = {"MODEL_PROVIDER": "deepseek", "MODEL_KEY": "deep", "MODEL_URL": "http://a.example"}
    settings = settings_of(tmp_path, **values, ANTHROPIC_API_KEY="ant")
    ways = [route(settings, Model(name, "m")) for name in ("deepseek", "anthropic", "claude")]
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
        desk, call = Desk(home, home.writer("test")), SearchWeb(query="чай & çay")
        assert call.run(desk) == f"> {fake.TITLE} ({fake.LINK}): {service} on чай & çay"
        for status in (202, 500):
            fake.outage = Response(b"", status)
            with pytest.raises(BrainError, match=service):
                call.run(desk)
