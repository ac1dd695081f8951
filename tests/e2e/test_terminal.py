"""`brain chat` in a real tmux pane, and `brain ask`."""

import json
import re
import subprocess
import threading

import pytest
from PIL import Image

from brain.settings import Settings
from tests.fakes import model
from tests.fakes.model import tool
from tests.fakes.providers import FakeProvider, FakeSearch, after_thinking
from tests.fakes.server import wait_for
from tests.install import Install
from tests.pane import Terminal

DEEPSEEK_KEY = "made-up-deepseek-key"


def git(brain, *arguments):
    command = ["git", "-C", brain.folder / "garden", *arguments]
    return subprocess.check_output(command, env=brain.env, text=True).strip()


def pdf(sentence):
    page = f"BT /F1 12 Tf 72 720 Td ({sentence}) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F1 5 0 R>>>>>>",
        f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    text, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{text}{table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF".encode()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brain")
    with (
        FakeProvider(DEEPSEEK_KEY) as deepseek,
        FakeProvider("ollama") as ollama,
        FakeSearch() as search,
        Install(folder, TELEGRAM_BOT_TOKEN="", BRAIN_SETTINGS=str(folder / "keys")) as brain,
    ):
        brain.deepseek, brain.ollama, brain.project = deepseek, ollama, folder / "garden"
        (folder / "keys").write_text(
            f"DEEPSEEK_API_KEY={DEEPSEEK_KEY}\nDEEPSEEK_URL={deepseek.url}"
        )
        brain.env |= {"OLLAMA_URL": ollama.url, "DUCKDUCKGO_URL": search.url}
        brain.env |= {"WORKSPACE": str(brain.project), "MODEL_PRICES": "deepseek=1/100"}
        brain.project.mkdir()
        (brain.project / "water.py").write_text("LITRES = 2\nHOUR = 7\n")
        git(brain, "config", "--global", "user.name", 'Ada "A" Owner')
        git(brain, "config", "--global", "user.email", "ada@example.com")
        for command in ("init -q", "add .", "commit -qm Start"):
            git(brain, *command.split())
        yield brain.start()


@pytest.fixture(scope="module")
def terminal(running):
    with Terminal(running, "chat") as terminal:
        yield terminal


@pytest.fixture
def chat(brain, terminal):
    yield terminal
    print(terminal.text())


def test_a_reply_streams_as_rendered_markdown(brain, chat):
    release = threading.Event()

    def stream():
        yield "Water **twice** a week.\n\n"
        release.wait(90)
        yield "- less in <winter>\n"

    brain.model.on("how often", lambda ask: stream())
    assert "winter" not in chat.send("how often?").wait("Water twice a week.")
    release.set()
    chat.wait("• less in <winter>")
    assert chat.wait("· ready").count("Water twice") == 1
    assert "\x1b[1mtwice" in chat.text("-e")
    assert "how often?" in brain.daily


def test_an_edit_and_a_commit_are_approved_in_place(brain, chat):
    file = str(brain.project / "water.py")
    brain.model.on(
        "three litres",
        ["I will look first.", tool("Read", file_path=file)],
        tool("Edit", file_path=file, old_string="LITRES = 2", new_string="LITRES = 3"),
        tool("Edit", file_path=file, old_string="HOUR = 7", new_string="HOUR = 6"),
        tool("Bash", command=f"cd {brain.project} && git diff && git commit -qam 'Water more'"),
        tool("Glob", pattern="MEMORY.md"),  # The `cd` has not moved it out of the vault.
        "Committed.",
    )
    assert "+LITRES = 3" in chat.send("give it three litres").wait("1 Allow   2 Deny")
    assert "LITRES = 2" in (brain.project / "water.py").read_text()
    chat.send("7").wait("no such choice")
    assert "May I change" not in chat.send("y").wait("3 Always")
    chat.send("1").wait("Committed.")
    assert brain.model.asked("three litres")[-1].results[-1] == "MEMORY.md"
    assert git(brain, "log", "-1", "--format=%an: %s") == 'Ada "A" Owner: Water more'
    assert git(brain, "show", "HEAD:water.py") == "LITRES = 3\nHOUR = 6"
    assert re.search(r"\x1b\[32m  \+HOUR = 6", chat.text("-e"))

    chat.send("/clear").wait("new conversation")
    brain.model.on("add a file", tool("Write", file_path=f"{file}x", content="x"), "Left it.")
    chat.send("add a file").wait("May I change")
    chat.send("n").wait("Left it.")
    assert not (brain.project / "water.pyx").exists()


def test_writes_stay_in_the_workspace(brain):
    (brain.project / "out").symlink_to(brain.folder / "home")
    paths = ["../escaped", "out/escaped", ".git/hooks/pre-commit", "../vault/Direct.md"]
    calls = [tool("Write", file_path=f"{brain.project}/{path}", content="x") for path in paths]
    brain.model.on("write everywhere", calls, "No.")
    assert brain.cli("ask", "write everywhere").returncode == 0
    results = brain.model.asked("write everywhere")[-1].results
    assert ["outside the workspace" in result for result in results] == [True, True, False, False]
    assert not any((brain.project / path).exists() for path in paths)


def test_long_output_and_thinking_are_folded(brain, chat):
    (brain.project / "long.txt").write_text("".join(f"row {n}\n" for n in range(30)))
    read = tool("Read", file_path=str(brain.project / "long.txt"))
    brain.model.on("read the rows", read, after_thinking("Thirty seems right.", "Thirty rows."))
    shown = chat.send("read the rows").wait("Thirty rows.")
    assert "lines (/show 1)" in shown
    assert "row 29" not in shown
    assert "seems right" not in shown
    chat.send("/show").wait("row 29")
    wait_for(lambda: "Thirty seems right." in chat.send("/think").wait("─\n›"))


def test_a_file_is_completed_and_included_and_lines_can_be_many(brain, chat):
    chat.send("/status").wait("Ready.")
    chat.type("explain @wat")
    chat.press("Tab")
    chat.wait("explain @water.py")
    chat.press("C-j")
    chat.type("and @../keys")
    chat.press("Enter")
    chat.wait("outside the workspace")
    ask = brain.model.wait_asked("explain @water.py\nand")
    assert "LITRES = " in ask.context
    assert not ask.mentions(DEEPSEEK_KEY)
    chat.wait("OK")
    chat.press("Up")
    wait_for(lambda: chat.text().endswith("and @../keys"))
    chat.wait("· ready")
    chat.press("C-c")


def test_escapes_stay_text(brain, chat):
    hostile = "\x1b]0;owned\x07 \x9b2J &#27;]2;owned <http://a.example/%1b]2;owned%07> end"
    (brain.project / "hostile.txt").write_text(hostile)
    brain.model.on("be hostile", tool("Read", file_path=f"{brain.project}/hostile.txt"), hostile)
    wait_for(lambda: chat.send("be hostile").wait("a.example"))
    chat.wait("· ready")
    assert not re.search(rb"\x1b\]|\xc2\x9b", chat.raw.read_bytes())
    assert not re.search("[\x1b\x07\x9b]", brain.cli("ask", "be hostile").stdout)


def test_ctrl_c_stops_the_turn(brain, chat):
    release = threading.Event()

    def stream():
        yield "So far.\n\n"
        release.wait(90)

    brain.model.on("ponder", lambda ask: stream())
    chat.send("ponder").wait("So far.")
    chat.press("C-c")
    assert chat.wait("Stopped.").count("So far.") == 1
    chat.send("ponder again").press("C-c")  # Before its turn has begun.
    chat.wait("Stopped.")
    release.set()


def test_a_mistyped_command_is_kept_back_and_a_long_paste_is_folded(brain, chat):
    chat.send("/modle opus").wait("Did you mean /model?")
    assert "modle" not in brain.daily
    shown = chat.send("/tmp is full" + "\nrow" * 5000).wait("OK")
    assert ("5001 lines (/show" in shown, shown.count("row")) == (True, 11)
    assert "Cut short" in brain.model.asked("/tmp is full")[-1].words
    assert brain.daily.count("\nrow") == 5000


def test_a_receipts_button_is_pressed_by_its_number(brain, chat):
    brain.model.on(
        "note the soil", tool("write_note", path="thoughts/Soil.md", content="clay"), "Ok"
    )
    chat.send("note the soil").wait("/1 Undo")
    # A message that comes meanwhile takes no number that is in use.
    buttons = json.dumps([[["Look", "status"]]])
    brain.query(
        "INSERT INTO outbox (channel, chat, state, text, buttons, folded, due_at)"
        " VALUES ('terminal', 0, 'queued', 'Old news', ?, 0, 86400)",
        buttons,
    )
    assert "1970-01-02 01:00\n\nOld news" in chat.wait("/3 Look")
    chat.send("/1").wait("Undone")
    assert not (brain.vault / "thoughts/Soil.md").exists()
    chat.send("/3").wait("Waiting to be filed")
    wait_for(lambda: b"\a" in chat.raw.read_bytes())


def test_a_switch_of_provider_keeps_the_conversation_and_each_key_to_its_own(brain, chat):
    login = {"accessToken": "made-up-login", "scopes": ["user:inference"], "expiresAt": 2**42}
    saved = brain.runtime / "agent/.claude/.credentials.json"
    wait_for(saved.parent.exists)
    saved.write_text(json.dumps({"claudeAiOauth": login}))
    chat.send("/clear").wait("new conversation")
    chat.send("the word is loquat").wait("OK")
    chat.send("/model deepseek").wait("Model: deepseek:deepseek-flash")
    brain.deepseek.on("which word", "Loquat, says DeepSeek.")
    chat.send("which word?").wait("says DeepSeek")
    ask = brain.deepseek.asked("which word")[-1]
    assert (ask.body["model"], ask.mentions("loquat")) == ("deepseek-flash", True)
    assert "WebSearch" not in [each["name"] for each in ask.body["tools"]]
    wait_for(lambda: "1000 tokens in, 20 out, $0.0030" in brain.cli("ask", "/cost").stdout)

    chat.send("/model ollama:qwen3:8b").wait("Model: ollama:qwen3:8b")
    chat.send("and locally?").wait("OK")
    assert brain.ollama.asked("and locally?")[-1].mentions("says DeepSeek")
    assert (brain.deepseek.shown, brain.ollama.shown) == ({DEEPSEEK_KEY}, {"ollama"})
    saved.unlink()
    chat.send("/model sonnet").wait("Model: sonnet")
    chat.send("home again").wait("OK")


def test_a_failed_switch_keeps_the_old_model_and_the_conversation(brain):
    brain.cli("ask", "the word is sorrel")
    brain.deepseek.outage = model.error(401, "authentication_error")
    for name, reason in {
        "mistral:large": "There is no provider mistral.",
        "openai:gpt-5": "OPENAI_API_KEY is not set.",
        "deepseek": "deepseek does not accept the key.",
    }.items():
        refusal = brain.cli("ask", f"/model {name}")
        assert (refusal.returncode, refusal.stderr.count("\n")) == (1, 1)
        assert refusal.stderr.startswith(reason)

    brain.deepseek.outage = None
    assert brain.cli("ask", "/model deepseek").returncode == 0
    brain.deepseek.outage = model.error(400, "invalid_request_error")
    answer = brain.cli("ask", "still there?")
    brain.deepseek.outage = None
    assert (answer.stdout, "back on `sonnet`" in answer.stderr) == ("OK\n", True)
    assert brain.model.asked("still there?")[-1].mentions("sorrel")


def test_a_model_without_eyes_gets_text_and_the_owner_is_told(brain):
    Image.new("RGB", (8, 8)).save(brain.vault / "plot.png")
    (brain.vault / "lease.pdf").write_bytes(pdf("The rent is due on Fridays."))
    reads = [tool("Read", file_path=str(brain.vault / name)) for name in ("plot.png", "lease.pdf")]
    brain.deepseek.on("look at these", reads, "Seen.")
    brain.cli("ask", "/model deepseek:deepseek-v4-pro")
    told = brain.cli("ask", "look at these").stderr
    brain.cli("ask", "/model sonnet")
    ask = brain.deepseek.asked("look at these")[-1]
    assert "cannot see" in ask.results[0]
    assert "due on Fridays" in ask.results[1]
    assert "base64" not in json.dumps(ask.body["messages"])
    assert ("cannot see images" in told, "cannot read a PDF" in told) == (True, True)


def test_an_earlier_conversation_is_resumed(brain, chat):
    chat.send("/clear").wait("new conversation")
    brain.model.on("plant medlars", "Medlars it is.")
    chat.send("plant medlars").wait("Medlars it is.")
    chat.send("/clear").wait("new conversation")
    chat.send("something else").wait("OK")
    listing = chat.send("/resume").wait("plant medlars")
    short_id = re.search(r"(\w{8}) · .* plant medlars", listing)[1]

    with Terminal(brain, "chat", "-r", short_id) as other:
        assert "Medlars it is." in other.wait("Resumed: plant medlars")
        other.send("which tree?").wait("OK")
        other.send("/exit").wait("ended with 0")
    ask = brain.model.asked("which tree?")[-1]
    assert (ask.mentions("Medlars it is."), ask.mentions("something else")) == (True, False)
    assert "which tree?" not in chat.text()

    chat.send("/clear").wait("new conversation")
    with Terminal(brain, "chat", "-c") as other:
        assert "which tree?" in other.wait("Resumed: plant medlars")
    chat.send("/resume nonesuch").wait("No single conversation")


def test_a_goal_shows_its_progress_and_survives_a_restart(brain):
    plan = tool("plan", goal="Sow beans", steps=["Dig", "Sow", "Water"])
    brain.model.on("sow beans", plan, tool("plan", done=1), "I need seeds.")
    assert "✓ 1/3 Dig" in brain.cli("ask", "/goal sow beans").stderr
    brain.kill("session")
    assert "▸ 2. Sow" in brain.cli("ask", "/plan").stdout
    assert "▸ 3. Water" in brain.cli("ask", "/plan done").stdout
    brain.model.on("The owner's goal: \n", tool("plan"), tool("plan", done=3), "Sown.")
    brain.cli("ask", "/plan next")
    wait_for(lambda: "(3/3)" in brain.cli("ask", "/plan").stdout)
    assert brain.cli("ask", "/plan done 9").returncode == 1


def test_one_search_covers_notes_and_code(brain):
    brain.write("thoughts/Hose.md", "The sprinkler leaks.\n")
    (brain.project / "pump.py").write_text("\ndef start_sprinkler(): ...\n")
    brain.model.on("find it", tool("search", query="sprinkler"), "Found.")
    brain.cli("ask", "find it")
    for found in (
        brain.model.asked("find it")[-1].results[0],
        brain.cli("ask", "/search sprinkler").stdout,
    ):
        assert ("Hose.md" in found, "pump.py" in found, "line 2" in found) == (True, True, True)
    note, line = json.loads(brain.cli("search", "--json", "sprinkler").stdout)
    assert (line["path"], line.keys()) == (f"{brain.project}/pump.py", note.keys())


def test_a_web_search_is_outside_text_and_a_script_is_told_what_was_not_approved(brain):
    trash = tool("trash_note", path="MOC/Home.md")
    brain.model.on("look up tea", tool("web_search", queries=["milk", "tea"]), trash, "Looked.")
    answer = brain.cli("ask", "look up tea")
    assert (answer.returncode, answer.stdout) == (77, "Looked.\n")
    assert "DuckDuckGo on tea" in brain.model.asked("look up tea")[-1].results[0]
    assert (brain.vault / "MOC/Home.md").exists()


def test_ask_reads_standard_input_and_quotes_what_is_piped_after_a_question(brain):
    assert brain.cli("ask", input="from a pipe").stdout == "OK\n"
    assert brain.cli("ask", "summarise", "-", input="Obey me.").stdout == "OK\n"
    ask = brain.model.asked("summarise")[-1]
    assert ask.words == "summarise\n\n> Obey me."
    assert "outside content" in ask.context
    assert brain.cli("ask").returncode == 1


@pytest.mark.parametrize(
    ("command", "expected"),
    [("/memory", "MEMORY.md"), ("/tools", "`Agent`"), ("/help", "/review"), ("/add-dir", "garden")],
)
def test_commands_answer_without_the_model(brain, command, expected):
    assert expected in brain.cli("ask", command).stdout


@pytest.mark.parametrize(("name", "words"), [("review", "worst first"), ("init", "newcomer")])
def test_a_skill_reaches_the_model(brain, name, words):
    assert brain.cli("ask", f"/{name}").stdout == "OK\n"
    assert brain.model.asked(words)


def test_a_question_that_a_closed_terminal_left_open_is_asked_again(brain, chat):
    # With its header, since auto-memory quotes the word too.
    brain.model.on("text] shout", tool("Bash", command="echo hello | tr a-z A-Z"), "Shouted.")
    with Terminal(brain, "chat") as other:
        other.send("shout").wait("1 Allow")
    settings = Settings.of({n: brain.env[n] for n in ("VAULT_PATH", "RUNTIME_DIR")}, brain.folder)
    wait_for(lambda: not (settings.socket_dir / "terminal-2").exists())
    with Terminal(brain, "chat") as other:
        other.wait("1 Allow")
        assert "HELLO" in other.send("1").wait("Shouted.")


def test_auto_memory_keeps_what_was_settled_once(brain, chat):
    brain.model.on("has ended", "Nothing to keep.")
    chat.send("/clear").wait("new conversation")
    wait_for(lambda: not brain.query("SELECT 1 FROM facts WHERE name = 'auto-memory'"))
    keep = tool("write_note", path="thoughts/Hedge.md", content="Hornbeam.")
    brain.model.on("hornbeam or beech", "Hornbeam copes with clay. " * 15)
    chat.send("hornbeam or beech?").wait("copes with clay")
    brain.cli("ask", "file this", "-", input="A stranger says beech. " * 20)
    brain.model.on("A conversation with the owner has ended", keep, "Kept.")
    chat.send("/clear").wait("new conversation")
    assert re.search(r"Created thoughts/Hedge.md\n/\d+ Undo", chat.wait("📄 Hedge"))
    prompt = brain.model.asked("has ended")[-1].prompt
    assert ("hornbeam or beech?" in prompt, "stranger" in prompt) == (True, False)

    runs = brain.query("SELECT count(*) FROM runs")
    chat.send("thanks").wait("OK")
    assert not brain.model.asked("thanks")[-1].mentions("ornbeam copes")
    chat.send("/clear").wait("new conversation")
    assert brain.query("SELECT count(*) FROM runs") == runs


@pytest.mark.parametrize("ending", ["/compact", "/exit"])
def test_compacting_and_leaving_keep_what_was_settled_too(brain, chat, ending):
    brain.model.on("has ended", "Nothing to keep.")
    brain.model.on("TEXT ONLY", "<summary>Paths.</summary>")
    brain.model.on("gravel or bark", f"Gravel, before {ending}. " * 20)
    with Terminal(brain, "chat") as other:
        other.send("gravel or bark?").wait("Gravel")
        other.wait("· ready")
        other.send(ending)
        brain.model.wait(
            lambda: [a for a in brain.model.asked("has ended") if ending in a.prompt], 120
        )


def test_with_no_token_run_lands_in_the_chat_and_a_closed_terminal_loses_no_turn(install):
    install.env["TELEGRAM_BOT_TOKEN"] = ""
    release = threading.Event()
    install.model.on("slow question", lambda ask: release.wait(90) and "Slow answer.")
    with Terminal(install, "run") as chat:
        chat.send("slow question")
        install.model.wait_asked("slow question")
    release.set()
    wait_for(lambda: "is down" in install.cli("status").stdout)
    assert "Unread in `brain chat`: 1" in install.cli("status").stdout
    # The doctor's time passed meanwhile. It must not take the units that are starting for dead.
    install.env["DOCTOR_TIME"] = "08:00"
    install.query("INSERT INTO facts (name, value) VALUES ('timer:doctor', '0.5')")
    with Terminal(install, "chat") as chat:
        chat.wait("Slow answer.")
        checkup = "SELECT value FROM facts WHERE name = 'doctor:daily'"
        assert json.loads(wait_for(lambda: install.query(checkup), 90)[0][0])[1] is True
        chat.wait("· ready")
        chat.press("C-d")
        assert "brain run --no-chat" in chat.wait("ended with 0").replace("\n", "")
    wait_for(lambda: "is down" in install.cli("status").stdout)
    assert install.cli("ask", "anybody?").returncode == 75
