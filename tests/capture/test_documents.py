import asyncio
import subprocess
import sys

import pytest

from brain.capture.faults import FileFault, PermanentFailure
from brain.capture.readers import process
from tests.capture import samples


def read(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    return asyncio.run(process.read("document", path=str(tmp_path / "file")))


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
    code = f"from brain.capture.readers import serve; serve({reader}, seconds=1, megabytes=100)"
    return subprocess.run([sys.executable, "-c", code], input=b"{}", capture_output=True)


def test_a_reader_is_held_to_its_memory_and_its_time():
    assert serving("lambda: bytearray(200 << 20)").stdout == b"permanent\ntoo_costly"
    assert -serving("lambda: __import__('time').sleep(60)").returncode in process.OVER_A_LIMIT
