"""`brain config`, completion and `--help`."""

import pytest


@pytest.fixture
def cli(install):
    install.env = {name: install.env[name] for name in ("PATH", "HOME")}
    install.file = install.folder / "home/.config/brain/.env"
    return install


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("serach bees", "Did you mean 'search'?"),
        ("help jobs add", "Usage: brain jobs add"),
        ("help", "Commands:"),
        ("config set MORNIG_TIME 07:00", "Did you mean MORNING_TIME?"),
        ("undo 999", "No change is called 999"),
        ("graph -o all.png", "only be drawn as .html"),
        ("ask /modle", "Did you mean /model?"),
    ],
)
def test_a_slip_gets_a_useful_answer(install, line, words):
    install.vault.mkdir()
    done = install.cli(*line.split())
    assert words in done.stdout + done.stderr
    assert not install.daily


def test_settings_are_created_privately_and_shown_with_secrets_masked(cli):
    assert cli.cli("config", "init", input="notes\nAsia/Tashkent\n\n").returncode == 0
    assert cli.cli("config", "set", "openai_api_key", input="sk-made-up'#1\n").returncode == 0
    cli.cli("config", "set", "VAULT_GIT_REMOTE", "https://me:made-up@git.example/v.git")
    shown = cli.cli("config").stdout
    assert "TZ=Asia/Tashkent\n" in shown
    assert "OPENAI_API_KEY=********\n" in shown
    assert "made-up" not in shown
    assert cli.file.stat().st_mode & 0o777 == 0o600
    cli.cli("config", "unset", "OPENAI_API_KEY")
    assert "OPENAI" not in cli.file.read_text()


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("MODEL_PROVIDER", "mistral", "Set it to claude, anthropic, deepseek"),
        ("MODEL_PRICES", "gpt=cheap", "MODEL_PRICES is not valid"),
        ("COLOUR", "red", "no such setting"),
        ("WHISPER_MODEL", "a\nMODEL_URL=http://a.example", "one line"),
    ],
)
def test_a_wrong_setting_gets_one_line_and_changes_nothing(cli, name, value, reason):
    refusal = cli.cli("config", "set", name, value)
    assert (refusal.returncode, refusal.stderr.count("\n")) == (78, 1)
    assert reason in refusal.stderr
    assert not cli.file.exists()


def test_another_projects_env_file_is_left_alone(cli):
    (cli.folder / ".env").write_text("DATABASE=theirs\n")
    cli.cli("config", "set", "TZ", "UTC")
    assert (cli.folder / ".env").read_text() == "DATABASE=theirs\n"
    assert "UTC" in cli.file.read_text()


def test_an_edit_is_checked(cli):
    cli.env["EDITOR"] = "sed -i $aTZ=Mars"
    cli.cli("config", "set", "VAULT_PATH", "notes")
    assert "TZ is not valid" in cli.cli("config", "edit").stderr


def test_a_missing_key_stops_the_start_with_one_line(cli):
    cli.env |= {"VAULT_PATH": "notes", "MODEL_PROVIDER": "deepseek", "DEEPSEEK_API_KEY": "stray"}
    refusal = cli.cli("run")
    assert (refusal.returncode, refusal.stderr.count("\n")) == (78, 1)
    assert "MODEL_KEY is not set" in refusal.stderr


def test_the_shell_completes_commands_and_settings(cli):
    def complete(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return cli.cli(env=cli.env | words | {"_BRAIN_COMPLETE": "bash_complete"}).stdout.split()

    assert complete("brain cha") == ["plain,chat"]
    assert complete("brain config set tavily_a") == ["plain,TAVILY_API_KEY"]


def test_help_imports_nothing_heavy(cli):
    imports = cli.cli("--help", env=cli.env | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "click" in imports
    assert not [name for name in ("pydantic", "rich", "asyncio", "sqlite3") if name in imports]
