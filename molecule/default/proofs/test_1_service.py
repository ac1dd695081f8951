import json
import re

import pytest

from tests.capture import samples
from tests.fakes import deepgram, model, telegram
from tests.fakes.model import tool
from tests.roles.guest import SERVICES, STATE, VAULT

WORDS = "Dana is in for the pilot, start moves to July"
SECRETS = (telegram.TOKEN, deepgram.KEY, model.KEY)


def test_a_voice_note_becomes_an_entry_a_file_a_card_and_a_reply(guest):
    card = tool("write_note", path="projects/Pilot.md", content=f"# Pilot\n\n{WORDS}.\n")
    guest.model.on("Dana", card, "Filed under Pilot.")

    reply = guest.telegram.wait_reply(guest.telegram.voice(deepgram.recording(WORDS)), 120)

    assert "Filed under Pilot." in reply["text"]
    assert WORDS in guest.daily
    assert WORDS in guest.run(f"cat {VAULT}/projects/Pilot.md")
    assert WORDS in guest.run(f"tail -c +8 {VAULT}/attachments/*/*")


def test_claude_code_reads_what_was_filed(guest):
    guest.model.on("Look it up", tool("Read", file_path=f"{VAULT}/projects/Pilot.md"), "Found.")
    guest.say("Look it up")
    assert WORDS in guest.model.wait_asked("Look it up", round=1).results[0]


def test_the_processes_that_the_services_start_work_in_their_sandbox(guest):
    files = {
        "Thirty": ("Quote.docx", samples.word("Thirty days")),
        "Sandpaper": ("Photo.heic", samples.picture(samples.receipt("Sandpaper 4.20"), "HEIF")),
        "Varnish": ("Scan.pdf", samples.pdf(samples.receipt("Varnish 12.90"))),
    }
    for name, content in files.values():
        document = guest.telegram.file(content, file_name=name)
        guest.telegram.wait_reply(guest.telegram.say(document=document), 120)
    guest.run("umask 077; echo Turpentine >Own.txt; brain add --file Own.txt", root=False)

    guest.model.on("Which projects", tool("query", sql="SELECT path FROM notes"), "One.")
    guest.say("Which projects are there?")
    assert "projects/Pilot.md" in guest.model.wait_asked("Which projects", round=1).results[0]

    def finds(word, name):
        guest.wait(lambda: name in guest.attempt(f"brain search {word}").stdout, name)

    finds("Turpentine", "Own.txt")
    for word, (name, _) in files.items():
        finds(word, name)


def test_reminders_jobs_and_the_nightly_pass_run(guest):
    guest.model.on("Count the sheep", "Twelve sheep.")
    guest.run(
        "brain jobs add --say Ping --at +2s; brain jobs add --prompt 'Count the sheep' --at +2s"
    )
    guest.telegram.wait_sent("Ping", 120)
    guest.telegram.wait_sent("Twelve sheep.", 120)

    assert "21:00:00 Europe/Berlin" in guest.run("systemctl show brain-nightly.timer")
    guest.run("systemctl start brain-nightly.service")
    guest.telegram.wait_sent("Nightly pass", 180)
    guest.wait(lambda: guest.show("nightly", "ActiveState") == "inactive", "a clean end")


def test_the_doctor_introduces_itself_and_finds_all_well(guest):
    assert "08:00:00 Europe/Berlin" in guest.run("systemctl show brain-doctor.timer")
    assert "Saved." in guest.run("brain backup", root=False)
    guest.attempt("systemctl start --wait brain-doctor.service")
    assert "All is well" in guest.telegram.wait_sent("my first report")["text"]


@pytest.mark.parametrize("sandbox", [True, False], ids=["in its unit", "by file modes alone"])
def test_the_agent_can_neither_write_the_vault_nor_read_a_secret(guest, sandbox):
    enter = f"nsenter --mount --target {guest.show('tmux', 'MainPID')} " if sandbox else ""

    def agent(command):
        return guest.attempt(f"{enter}runuser -u brain-agent -- sh -c '{command}'")

    assert WORDS in agent(f"cat {VAULT}/projects/Pilot.md").stdout
    for command in (
        f"touch {VAULT}/new.md",
        f"echo more >>{VAULT}/projects/Pilot.md",
        f"rm -f {VAULT}/projects/Pilot.md",
        "touch /var/lib/brain-handover/chat/settings.json",
        "cat /etc/brain/credentials/TELEGRAM_BOT_TOKEN",
        "cat /etc/brain/last-healthy.json",
        "cat /etc/brain-backup/restic-key",
        f"cat {STATE}/state.db",
    ):
        assert re.search("Permission denied|Read-only", agent(command).stderr), command
    assert agent("cat /run/credentials/brain-bot.service/TELEGRAM_BOT_TOKEN").returncode
    assert "made-up" not in agent("cat /etc/brain/.env /proc/*/environ /proc/*/cmdline").stdout
    assert guest.run("stat -c '%U %a' /run/brain-pane.sock") == "brain 600"


def test_each_service_has_only_its_own_secrets(guest):
    def given(service):
        folder = (
            f"/proc/{guest.show(service, 'MainPID')}/root/run/credentials/brain-{service}.service"
        )
        return guest.attempt(f"ls {folder}").stdout.split()

    assert {service: given(service) for service in SERVICES} == {
        "bot": ["DEEPGRAM_API_KEY", "TELEGRAM_BOT_TOKEN"],
        "session": ["MODEL_KEY"],
        "jobs": ["DEEPGRAM_API_KEY", "MODEL_KEY"],
        "sync": [],
        "pane": [],
        "tmux": [],
    }


def test_status_is_useful_and_the_journal_is_discreet(guest):
    assert "waiting to be sent" in guest.show("bot", "StatusText")
    assert "waiting to be filed" in guest.show("session", "StatusText")
    journal = guest.run("journalctl --output cat")
    assert not [text for text in (*SECRETS, "Dana", "Pilot") if text in journal]
    # The bot started before its Telegram did.
    warnings = guest.run("brain logs --priority warning")
    assert "polling failed" in warnings
    assert "ready" not in warnings


def test_the_command_works_for_a_sudo_user(guest):
    guest.model.on("terminal", "Heard you.")
    assert "Heard you." in guest.run("brain ask 'From the terminal: $HOME; 100%'", root=False)
    assert "From the terminal: $HOME; 100%" in guest.daily
    assert guest.run(f"find {STATE} {VAULT} ! -user brain; find /run -name 'brain-command*'") == ""
    assert "From the terminal" not in guest.run("journalctl")
    assert "fine" in guest.run("brain check", root=False)
    assert "Waiting to be filed" in guest.run("brain status", root=False)
    assert "brain-session" in guest.run("brain logs", root=False)


def test_attach_shows_the_session_as_the_agent(guest):
    guest.run("tmux -L owner new-session -d -x 200 -y 60 brain attach")
    try:
        guest.wait(lambda: "Heard you." in guest.run("tmux -L owner capture-pane -p"), "the screen")
        assert (
            guest.run("ps -ww -eo user:20,args | awk '/attach -t [=]/ {print $1}'") == "brain-agent"
        )
    finally:
        guest.run("tmux -L owner kill-server")


def test_login_shows_a_link_and_asks_for_the_code(guest):
    guest.run("tmux -L login new-session -d -x 200 -y 60 brain login")
    try:
        guest.wait(lambda: "Paste code" in guest.run("tmux -L login capture-pane -p"), "the prompt")
    finally:
        guest.run("tmux -L login kill-server")


def test_the_web_app_starts_behind_caddy_and_is_closed_to_strangers_and_the_agent(guest):
    site, local = "https://brain.localhost", "http://127.0.0.1:8420"
    authority = "$(find /var/lib/brain-caddy -name root.crt)"

    def curl(arguments, user="root"):
        command = f"curl -sSL --noproxy '*' -w '\\n%{{http_code}}' {arguments}"
        return guest.run(f"runuser -u {user} -- {command}")

    assert guest.show("web", "ActiveState") == "inactive"
    trusting = f"--cacert {authority}"
    assert curl(f"{trusting} {site}/file/projects/Pilot.md").endswith("401")
    link = re.search(rf"{site}/sign-in/\w+", guest.say("/web"))[0]
    assert curl(f"{trusting} -c /run/jar {link}").endswith("200")
    signed_in = f"{trusting} -b /run/jar {site}"
    assert WORDS in curl(f"{signed_in}/file/projects/Pilot.md")
    guest.run("head -c 30M /dev/zero >/var/tmp/large.bin")
    assert curl(f"{signed_in}/capture -F file=@/var/tmp/large.bin").endswith("200")
    saved = f"find {VAULT} -name large.bin -size 30M"
    guest.wait(lambda: guest.run(saved), "the upload")
    assert "data: " in guest.attempt(f"curl -sN --noproxy '*' -m 2 {signed_in}/chat/stream").stdout

    link = guest.run("brain web --local", root=False)
    assert curl(f"-c /run/jar {link}", "root").endswith("200")
    guest.run("chmod 644 /run/jar")
    assert curl(f"-b /run/jar {local}/chat", "root").endswith("200")
    assert curl(f"-b /run/jar {local}/chat", "admin").endswith("401")
    assert curl(f"-b /run/jar {local}/chat", "brain-agent").endswith("403")
    assert "2019" not in guest.run("ss -Hltn")  # Caddy's own API.
    assert "dport 443 accept" in guest.run("nft list table inet brain")

    guest.wait(lambda: "Waiting to be filed: 0" in guest.run("brain status"), "the filing")
    guest.run(f"systemctl stop brain-web.service; {saved} -delete; rm /var/tmp/large.bin")
    assert guest.run("journalctl --quiet --unit brain-web --priority err") == ""
    assert "Pilot" not in guest.run("journalctl --unit brain-caddy")


def test_every_service_is_hardened_and_limited(guest):
    files = guest.run("cd /etc/systemd/system; ls brain-*.service").split()
    units = " ".join(file.replace("@", "@x") for file in files)
    assert guest.run(f"systemd-analyze verify --recursive-errors=no {units} 2>&1") == ""
    scores = {}
    for unit in units.split():
        report = guest.run(f"systemd-analyze security {unit}")
        scores[unit] = float(re.search(r"Overall exposure level for \S+ (\S+)", report)[1])
    print(json.dumps(scores))
    assert max(scores.values()) <= 1.5, scores
    assert all(guest.show(service, "MemoryMax").isdigit() for service in SERVICES)


def test_the_firewall_drops_all_but_ssh_and_what_was_there(guest):
    guest.run("""
        unshare --net sleep 300 >/dev/null 2>&1 & echo $! >/run/neighbour
        while [ "$(readlink /proc/$!/ns/net)" = "$(readlink /proc/self/ns/net)" ]; do sleep .1; done
        ip link add near type veth peer name far netns $!
        ip address add 192.0.2.1/24 dev near; ip link set near up
        nsenter -n -t $! sh -c 'ip address add 192.0.2.2/24 dev far; ip link set far up'
        systemd-run --unit newcomer --working-directory /usr/share/doc python3 -m http.server 8081
    """)

    def reaches(port, start="nsenter -n -t $(cat /run/neighbour)"):
        return not guest.attempt(
            f"{start} timeout 3 bash -c ': >/dev/tcp/192.0.2.1/{port}'"
        ).returncode

    try:
        guest.wait(lambda: reaches(8081, start=""), "the new service")
        assert {port: reaches(port) for port in (2222, 8080, 8081)} == {
            2222: True,
            8080: True,
            8081: False,
        }
    finally:
        guest.run("kill $(cat /run/neighbour); systemctl stop newcomer")


def test_security_updates_are_unattended(guest):
    assert 'APT::Periodic::Unattended-Upgrade "1"' in guest.run("apt-config dump")
    assert "-security" in guest.run("unattended-upgrade --dry-run --verbose 2>&1")
    assert guest.run("systemctl is-enabled apt-daily-upgrade.timer") == "enabled"
