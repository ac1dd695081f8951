import asyncio
import subprocess
import sys
from zoneinfo import ZoneInfo

import pytest

from brain.readers import process, versions
from brain.readers.faults import FileFault, PermanentFailure
from brain.readers.files import FileReader
from tests.capture import samples

READER = FileReader(ZoneInfo("Europe/Berlin"), "off")


def read(tmp_path, content, name="file.docx"):
    (tmp_path / name).write_bytes(content)
    return asyncio.run(READER.markdown_of(tmp_path / name))


def text_of(tmp_path, content, name):
    (tmp_path / name).write_bytes(content)
    return asyncio.run(READER.text_of(tmp_path / name))


def test_a_pdf_is_read_by_page(tmp_path):
    text = text_of(tmp_path, samples.pdf("Lease", "", "Deposit"), "Lease.PDF")
    assert text == ([(1, "Lease"), (3, "Deposit")], None)
    assert text_of(tmp_path, b"%PDF-1.4 cut", "cut.pdf") == ([], FileFault.UNREADABLE)


def test_only_a_note_that_names_its_file_is_a_text_version(tmp_path):
    (tmp_path / "Offer.docx.md").write_bytes(versions.text_version("[[a/Offer.docx]]", "Words"))
    (tmp_path / "Paper.pdf.md").write_text("My thoughts on\n[[Paper.pdf]]")
    names = ("Offer.docx", "Paper.pdf", "Other.docx")
    assert [name for name in names if versions.has_version(tmp_path / name)] == ["Offer.docx"]


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (samples.word, "# Договор\n\n- Çay ve şeker"),
        (samples.workbook, "| Çay ve şeker | 3.5 | 2027-01-08 |"),
        (samples.slides, "## Çay ve şeker"),
    ],
)
def test_text_version(tmp_path, make, expected):
    assert expected in read(tmp_path, make("Çay ve şeker"))


@pytest.mark.parametrize(
    ("make", "fault"),
    [
        (lambda: samples.swelling(101), FileFault.EXPANDS),
        (lambda: samples.word("ten bytes " * 600_000), FileFault.LONG_TEXT),
        (lambda: samples.word("cut off")[:5000], FileFault.UNREADABLE),
        (lambda: b"", FileFault.UNREADABLE),
        (lambda: samples.slides(""), FileFault.NO_TEXT),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, make, fault):
    with pytest.raises(PermanentFailure) as refusal:
        read(tmp_path, make())
    assert refusal.value.fault is fault


def serving(reader):
    code = f"from brain.readers import serve; serve({reader}, seconds=1, megabytes=100)"
    return subprocess.run([sys.executable, "-c", code], input=b"{}", capture_output=True)


def test_a_reader_is_held_to_its_memory_and_its_time():
    assert serving("lambda: bytearray(200 << 20)").stdout == b"permanent\ntoo_costly"
    assert -serving("lambda: __import__('time').sleep(60)").returncode in process.OVER_A_LIMIT
