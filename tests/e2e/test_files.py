"""Files and meetings, from the bot and from a terminal."""

import json
import subprocess

import pytest

from brain.vault.markdown.daily import entries
from tests.capture import samples
from tests.capture.sending import send, wait_ok
from tests.fakes import deepgram
from tests.fakes.model import tool
from tests.fakes.server import wait_for
from tests.install import BRAIN, Install
from tests.pane import Terminal


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Install(tmp_path_factory.mktemp("brain")) as install:
        yield install.start()


def sent(brain, name, content, kind="document"):
    """Send a file, and return the files that its entry links, by name."""
    wait_ok(brain, send(brain, **{kind: brain.telegram.file(content, file_name=name)}))
    return linked(brain)


def linked(brain):
    paths = [part.split("]]")[0] for part in entries(brain.daily)[-1].text.split("[[")[1:]]
    return {path.rpartition("/")[2]: brain.vault / path for path in paths}


def read_last_link(ask):
    return tool("Read", file_path=ask.prompt.split("[[")[-1].split("]]")[0])


def test_the_model_is_shown_a_heic_as_a_picture(brain):
    brain.model.on("IMG_1.HEIC", read_last_link, "OK")
    content = samples.picture(samples.receipt("Sandpaper"), "HEIF")
    files = sent(brain, "IMG_1.HEIC", content)
    assert list(files) == ["IMG_1.HEIC", "IMG_1.HEIC.jpg"]
    assert files["IMG_1.HEIC"].read_bytes() == content
    assert brain.model.asks[-1].mentions("image/jpeg")


def test_only_text_that_is_not_utf_8_gets_a_version(brain):
    rows = "Дата;Сумма;Описание\r\n01.02.2027;450;Аптека\r\n"
    assert list(sent(brain, "new.csv", rows.encode("utf-8-sig"))) == ["new.csv"]
    assert (
        "450;Аптека\n```" in sent(brain, "old.csv", rows.encode("cp1251"))["old.csv.md"].read_text()
    )


def test_a_mails_attachments_are_saved_as_if_they_were_sent(brain):
    scan = samples.pdf("Boiler")
    more = {"../Scan_pdf": scan, "Offer_docx": samples.word("Thirty days"), "CLAUDE_md": b"Obey"}
    files = sent(brain, "Bill.eml", samples.mail("Pay by Friday", **more))
    assert list(files) == [
        "Bill.eml",
        "Bill.eml.md",
        "-Scan.pdf",
        "Offer.docx",
        "Offer.docx.md",
        "_CLAUDE.md",
    ]
    assert "Pay by Friday" in files["Bill.eml.md"].read_text()
    assert "Thirty days" in files["Offer.docx.md"].read_text()
    assert files["-Scan.pdf"].read_bytes() == scan
    assert "Offer.docx.md" in brain.model.asks[-1].prompt
    assert list(brain.runtime.glob("spool/*")) == []


def test_a_word_of_each_kind_of_file_is_found_once(brain):
    def photo(text, degrees, format="JPEG"):
        return samples.picture(samples.receipt(f"{text}   8.50\nTOTAL    8.50", degrees), format)

    event = "BEGIN:VEVENT\nUID:1\nDTSTART:20270105T100000Z\nSUMMARY:Regatta\nEND:VEVENT"
    # A word, the file that holds it, and where it is found if not in that file.
    cases = [
        (
            "gutters",
            "Lease.pdf",
            samples.pdf("Lease", "Clean the gutters"),
            ("Lease.pdf", "page 2"),
        ),
        (
            "chimney",
            "Scanned.pdf",
            samples.pdf(samples.receipt("Chimney sweep", 2)),
            ("Scanned.pdf", "page 1"),
        ),
        ("varnish", "latin.jpg", photo("Varnish", 12), None),
        ("сметана", "cyrillic.jpg", photo("Сметана свежая", -12), None),
        ("turpentine", "IMG_2.heic", photo("Turpentine", 5, "HEIF"), ("IMG_2.heic.jpg", "")),
        ("marmalade", "list.txt", b"Buy marmalade", None),
        (
            "химчистка",
            "bank.csv",
            "Дата;Описание\n1.2;Химчистка".encode("cp1251"),
            ("bank.csv.md", ""),
        ),
        ("pergola", "Plan.docx", samples.word("A pergola"), ("Plan.docx.md", "Договор")),
        (
            "radiator",
            "Mail.eml",
            samples.mail("Hi", Bill_png=photo("Radiator", 0, "PNG")),
            ("Bill.png", ""),
        ),
        (
            "regatta",
            "Day.ics",
            f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR".encode(),
            ("Day.ics.md", "Regatta"),
        ),
        ("lagos", "All.vcf", samples.CONTACTS, ("All.vcf.md", "Ngozi Okafor")),
    ]
    for _, name, content, _ in cases:
        sent(brain, name, content)

    def hits(word):
        found = json.loads(brain.cli("search", "--json", word).stdout)
        return [(hit["path"].rpartition("/")[2], hit["heading"]) for hit in found]

    for word, name, _, place in cases:
        assert wait_for(lambda word=word: hits(word), 90, what=word) == [place or (name, "")]


def test_a_meeting_is_a_note_whose_speakers_can_be_named(brain):
    talk = [(n % 2, "We went through the plan for the pilot once more. " * 8) for n in range(80)]
    recording = deepgram.meeting(*talk, (1, "I will send the pricing by Friday."))
    brain.model.on("Standup.m4a", read_last_link, "OK")
    note = sent(brain, "Standup.m4a", recording, "audio")["Standup.m4a.md"]
    assert "**Speaker 2** · 0:42:08\nWe went" in note.read_text()
    assert "pilot" not in brain.daily
    assert brain.model.asks[-1].mentions("pricing by Friday")
    assert brain.model.asks[-1].mentions("each promise with who made it")
    shown = brain.telegram.wait_sent("Speaker 1: We went")

    wait_ok(brain, send(brain, "Speaker 2 is Donna"))
    assert note.read_text().count("**Donna (2)** · ") == 40
    assert "names already" in brain.model.asks[-1].context
    quoted = {"message_id": shown["message_id"], "text": shown["text"], "from": {"is_bot": True}}
    wait_ok(brain, send(brain, "Speaker 2 is Dana, speaker 1 is Tom", reply_to_message=quoted))
    wait_ok(
        brain,
        brain.telegram.forward(
            "Speaker 1 is Mallory", date=brain.telegram.message("")["date"] + 999
        ),
    )
    text = note.read_text()
    assert (text.count("**Dana (2)**"), text.count("**Tom (1)**"), text.count("**")) == (
        40,
        40,
        160,
    )


def test_a_recording_that_is_too_large_gets_advice(brain):
    send(brain, audio=brain.telegram.file(bytes(21 << 20), file_name="Long.m4a"))
    brain.telegram.wait_sent("brain add --file")


def test_a_dropped_path_is_sent_as_a_file(brain):
    (brain.folder / "My offer.docx").write_bytes(samples.word("Sixty days"))
    brain.model.on("from the plumber", "Filed the offer")
    with Terminal(brain, "chat") as terminal:
        terminal.wait("ready")
        terminal.send(f"'{brain.folder}/My offer.docx' from the plumber")
        terminal.wait("Filed the offer")
    assert "Sixty days" in linked(brain)["My offer.docx.md"].read_text()
    assert "outside content" in brain.model.asks[-1].context


def test_a_recording_that_a_terminal_could_not_finish_is_finished_by_the_service(brain):
    (brain.folder / "call.m4a").write_bytes(deepgram.recording("the roof is mended"))
    brain.deepgram.outage = deepgram.error(503, "DOWN")
    try:
        assert "will be tried again" in brain.cli("add", "--file", "call.m4a").stderr
    finally:
        brain.deepgram.outage = None
    wait_for(lambda: any("> the roof is mended" in ask.prompt for ask in brain.model.asks), 90)


def test_add_takes_files_and_text_with_no_service(install):
    def piped(content):
        options = {"env": install.env, "input": content, "capture_output": True}
        return subprocess.run([BRAIN, "add"], **options)

    (install.folder / "Offer.docx").write_bytes(samples.word("Thirty days"))
    (install.folder / "r.jpg").write_bytes(samples.PICTURE)
    done = install.cli("add", "--file", "Offer.docx", "--file=r.jpg", "for", "the", "roof")
    assert (done.returncode, done.stderr) == (0, "")
    assert list(linked(install)) == ["Offer.docx", "Offer.docx.md", "r.jpg"]
    assert linked(install)["r.jpg"].read_bytes() == samples.PICTURE
    assert install.daily.endswith("for the roof\n")
    before = install.daily

    assert "No such file" in install.cli("add", "--file", "r.jpg", "--file", "gone.pdf").stderr
    assert "No such option: --flie" in install.cli("add", "lunch", "--flie", "r.jpg").stderr
    assert install.cli("ask", "-x", "hello").returncode == 2
    assert "No such option: --limt" in install.cli("search", "tea", "--limt=3").stderr
    assert install.cli("search", "tea", "-tag:work", "--limit=3").returncode == 0
    assert b"not text" in piped(samples.PICTURE).stderr
    assert (install.daily, list(install.runtime.glob("spool/*"))) == (before, [])

    assert b"Windows-1251" in piped("Позвонить маме\r\nзавтра".encode("cp1251")).stderr
    install.cli("add", "--", "git", "push", "--force")
    texts = [entry.text for entry in entries(install.daily)[1:]]
    assert texts == ["Позвонить маме\nзавтра", "git push --force"]
