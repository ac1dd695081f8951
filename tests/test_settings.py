import os
import subprocess

import pytest

from brain import settings, settings_file
from brain.errors import SetupError
from tests.install import BRAIN


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path / "home"), "PATH": os.environ["PATH"]})
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("ids", ["[1, 22]", "1,22", " 1, 22,", '["1","22"]'])
def test_user_ids_as_json_or_commas(folder, ids):
    loaded = settings.load({"VAULT_PATH": "v", "ALLOWED_USER_IDS": ids})
    assert (loaded.allowed_user_ids, loaded.admin) == ((1, 22), 1)


@pytest.mark.parametrize(
    "content",
    [
        b"VAULT_PATH=./my vault\nTZ=Asia/Tashkent\nCLAUDE_MODEL=\n",
        b"\xef\xbb\xbfVAULT_PATH=my vault\r\nTZ=Asia/Tashkent\r\n",
        b"# mine\nexport VAULT_PATH = 'my vault'\nTZ=\"Asia/Tashkent\" # home\nUNKNOWN=1",
    ],
)
def test_a_file_as_people_save_it(folder, content):
    (folder / ".env").write_bytes(content)
    loaded = settings.load()
    assert (loaded.vault_path, str(loaded.tz)) == (folder / "my vault", "Asia/Tashkent")
    assert loaded.claude_model == "sonnet"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("VAULT_PATH=v".encode("utf-16"), "not UTF-8"), (b"VAULT_PATH=v\nTZ='open\n", "line 2")],
)
def test_a_file_that_cannot_be_read_names_the_cause(folder, content, cause):
    (folder / ".env").write_bytes(content)
    with pytest.raises(SetupError, match=cause):
        settings.load()


def test_the_environment_beats_credentials_which_beat_the_file(folder):
    (folder / ".env").write_text("VAULT_PATH=v\nMODEL_KEY=file\nDEEPGRAM_API_KEY=file")
    (folder / "credentials").mkdir()
    for name in ("MODEL_KEY", "DEEPGRAM_API_KEY"):
        (folder / "credentials" / name).write_text("credential\n")
    os.environ["CREDENTIALS_DIRECTORY"] = str(folder / "credentials")
    os.environ |= {"MODEL_KEY": "environment", "ANTHROPIC_API_KEY": "stray"}
    assert sorted(settings.load().secrets) == ["credential", "environment"]


def test_another_projects_env_file_does_not_hide_ours(folder):
    settings_file.user_file().parent.mkdir(parents=True)
    settings_file.user_file().write_text("VAULT_PATH=~/notes")
    (folder / ".env").write_text("MODEL_URL=http://127.0.0.1:1")
    loaded = settings.load()
    assert (loaded.vault_path, loaded.model_url) == (folder / "home/notes", None)


def test_each_vault_has_its_own_state_by_default(folder):
    one, other = (settings.load({"VAULT_PATH": f"{n}/notes"}).runtime_dir for n in "ab")
    assert one != other


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("VAULT_PATH", ""),
        ("VAULT_PATH", __file__),
        ("TZ", "Mars/Olympus"),
        ("TZ", "../../etc/passwd"),
        ("ALLOWED_USER_IDS", "@anna"),
        ("TELEGRAM_BOT_TOKEN", "secret without a colon"),
        ("TELEGRAM_API_URL", "api.telegram.org"),
        ("MODEL_PROVIDER", "oracle"),
        ("RUNTIME_DIR", "v/state"),
    ],
)
def test_a_bad_setting_stops_start_up_with_one_line(folder, name, value):
    env = os.environ | {"VAULT_PATH": "v", name: value}
    result = subprocess.run([BRAIN, "run"], env=env, input="", capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, line.startswith(f"brain: {name} ")) == (os.EX_CONFIG, True)
    assert "Set it to" in line
    assert "secret" not in line
    assert not (folder / "v").exists()
