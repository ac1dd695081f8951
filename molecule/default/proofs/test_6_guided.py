"""A newcomer's way: a guided deploy from a laptop, then the loss of both server and laptop."""

import re
import shlex
import subprocess
from types import SimpleNamespace

import pytest

from tests.fakes import deepgram, model, telegram
from tests.fakes.model import tool
from tests.roles.controller import copy_checkout
from tests.roles.guest import FAKE_URLS, GUESTS, VAULT

NOTES = f"cd {VAULT}; find . -type f -printf '%p %m %u\\n' -exec sha256sum {{}} + | sort"
QUICK = "ARGS=-e rollout_trial_seconds=1"
PASSWORD = "made-up {{ pass }} 'word' $HOME"
WORDS = "The boiler is serviced in March"


def answer_the_rest(terminal):
    terminal.answer("Bot token", telegram.TOKEN)
    terminal.answer("Deepgram key", deepgram.KEY)
    terminal.answer("setup-token", model.KEY)
    terminal.answer("time zone", "")
    terminal.answer("Keep that copy?", "")


@pytest.fixture(scope="module")
def rented(boot, fakes, laptop):
    """It came with a password, for SSH and for sudo, and the laptop has no SSH key yet."""
    server = boot("rented")
    server.run(f"useradd -m -G sudo dana; chpasswd <<<dana:{shlex.quote(PASSWORD)}")
    urls = {name: fake.url for name, fake in zip(FAKE_URLS, fakes, strict=True)}
    terminal = laptop.terminal("deploy", QUICK, TZ="Asia/Tashkent", **urls)
    terminal.answer("The server", "dana@rented")
    terminal.answer("Copy it there", "")
    terminal.answer("Enter passphrase", "")
    terminal.answer("again", "")
    terminal.answer("password:", PASSWORD)
    terminal.answer("sudo password", "mistyped")
    terminal.answer("sudo password", PASSWORD)
    terminal.answer("talk to it", "")
    terminal.answer("Bot token", "123456:made-up-but-revoked")
    answer_the_rest(terminal)
    return SimpleNamespace(server=server, output=terminal.finish())


def test_a_guided_deploy_ends_in_a_filed_voice_note(rented, laptop):
    server, output = rented.server, rented.output
    written = "".join(file.read_text() for file in laptop.inventory.parent.rglob("*.yml"))
    assert "Telegram does not know that token" in output
    assert "Asia/Tashkent" in written
    assert "made-up" not in written + output
    assert "warning" not in output.lower()
    assert f"{laptop.home}/.config/brain/backup-keys/brain" in output

    server.telegram.say("/start " + re.search(r"t\.me/brain_bot\?start=([\w-]+)", output)[1])
    card = tool("write_note", path="thoughts/Boiler.md", content=f"# Boiler\n\n{WORDS}.\n")
    server.model.on("boiler", card, "Filed.")
    voice = server.telegram.voice(deepgram.recording(WORDS))
    assert "Filed." in server.telegram.wait_reply(voice, 120)["text"]
    assert WORDS in server.run(f"cat {VAULT}/thoughts/Boiler.md")
    assert "Copy off the server: There is none yet" in server.attempt("brain doctor").stdout


def test_a_lost_server_comes_back_from_the_chat_s_copy_alone(rented, laptop, boot):
    lost = rented.server
    lost.run("brain jobs add --say 'Call the plumber' --every 604800")
    lost.run("systemctl start brain-chat-copy.service")  # As its timer would.
    assert "All is well" in lost.run("brain doctor")
    tables = "SELECT * FROM journal; SELECT id, job, state FROM jobs"
    notes, rows = lost.run(NOTES), lost.query(tables)
    key = (laptop.home / ".config/brain/backup-keys/brain").read_text()
    name, copy = list(lost.telegram.silent_files.values())[-1]["document"]
    lost.disconnect()
    lost.power("down")

    # The new server is its own controller, and has only a clone and the file.
    spare, home = boot("spare"), GUESTS / "spare/root/home/admin"
    copy_checkout(home / "second-brain")
    (home / name).write_bytes(copy)
    subprocess.run(["chown", "-R", "--reference", home, home], check=True)
    spare.run("apt-get update -q && apt-get install -qy --no-install-recommends git make")
    variables = FAKE_URLS | {"SSL_CERT_FILE": "/etc/ssl/certs/ca-certificates.crt"}
    env = " ".join(f"{variable}={value}" for variable, value in variables.items())
    terminal = spare.terminal(f"cd second-brain; {env} make restore FILE=~/{name} '{QUICK}'")
    terminal.answer("The server", "this machine")
    terminal.answer("talk to it", "")
    answer_the_rest(terminal)
    terminal.answer("The backup key", key)
    output = terminal.finish()

    assert "All is well" in output
    assert key not in output
    assert (spare.run(NOTES), spare.query(tables)) == (notes, rows)
    assert "Call the plumber" in spare.run("brain jobs list")
    change = spare.query("SELECT changeset FROM journal WHERE path = 'thoughts/Boiler.md'")
    spare.run(f"brain undo {change}; test ! -e {VAULT}/thoughts/Boiler.md")
    assert "OK" in spare.say("Sent to the restored server")
    assert copy in [file["document"][1] for file in spare.telegram.silent_files.values()]
