"""The words of files that are not notes."""

import io
import json
import time
from dataclasses import replace
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from brain.agent.tools.base import Caller
from brain.agent.tools.search import Search
from brain.memory.index.files import reader
from brain.memory.index.files.reader import Reader
from brain.memory.search.search import search
from brain.readers.faults import FileFault
from brain.readers.files import FileReader
from brain.readers.formats import FileText
from brain.readers.versions import text_version
from brain.vault.journal import AGENT
from tests.capture import samples


def hits(home, query):
    return [(hit.path, hit.heading, hit.quoted) for hit in search(home.index, query).hits]


def read_all(home):
    home.index.refresh()
    return Reader(home.index).read_all()


@pytest.fixture
def opened(monkeypatch):
    """The names of the files that a reader's process was started for."""
    names, text_of = [], FileReader.text_of
    monkeypatch.setattr(FileReader, "text_of", lambda r, f: names.append(f.name) or text_of(r, f))
    return names


def test_a_file_is_read_once_and_nothing_is_put_beside_it(home, write, contents, opened):
    write({"a/Lease.pdf": samples.pdf("The parties", "", "No trombones"), "b.ogg": b"OggS\0"})
    before = contents()
    assert search(home.index, "trombone").files.waiting == 1
    assert read_all(home) == 1
    assert hits(home, "trombone") == [("a/Lease.pdf", "page 3", True)]
    assert hits(home, "page") == []
    assert contents() == before
    (home.vault.root / "a/Lease.pdf").rename(home.vault.root / "Flat.pdf")
    read_all(home)
    home.index.discard()
    read_all(home)
    assert hits(home, "trombone") == [("Flat.pdf", "page 3", True)]
    assert opened == ["Lease.pdf"]


def test_the_words_follow_the_file_and_go_with_it(home, write):
    write({"List.txt": "Квитанция за отопление и горячую воду, январь".encode("cp1251")})
    read_all(home)
    assert hits(home, "отопление") == [("List.txt", "", True)]
    (home.index.folder / "texts.db").write_bytes(b"damaged" * 999)
    write({"List.txt": "quinces"})
    assert hits(home, "отопление") == []
    read_all(home)
    assert hits(home, "quince") == [("List.txt", "", True)]
    write({"List.txt": "medlars"})
    read_all(home)
    (home.vault.root / "List.txt").unlink()
    read_all(home)
    assert hits(home, "medlars") == []
    assert b"medlars" not in (home.index.folder / "texts.db").read_bytes()


def test_a_file_with_no_known_suffix_is_read_if_it_holds_text(home, write):
    texts = {
        "LICENSE": b"quince",
        "v1.2/run.go": "\ufeff// quince".encode(),
        "Old.nfo": "Квитанция за отопление и горячую воду, quince".encode("cp1251"),
        "Saved.reg": "quince".encode("utf-16"),
        "Scan": samples.pdf("quince"),
    }
    write(texts | {"Voice.ogg": b"OggS\0 quince", "Song.mp1": b"\xff\xfe\0\0" * 9, "Empty": b""})
    read_all(home)
    assert {path for path, _, _ in hits(home, "quince")} == set(texts)
    assert hits(home, "отопление") == [("Old.nfo", "", True)]
    assert home.index.missing_words() == (0, 0)


@pytest.mark.parametrize("encoding", [None, "utf-8", "cp866"])
def test_an_archive_is_found_by_the_names_in_it(home, write, encoding):
    name = "Документы/Договор аренды квартиры.pdf"
    written = name.encode(encoding or "utf-8")
    stand_in = "x" * len(written) if encoding else name  # An ASCII name gets no flag for UTF-8.
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(stand_in, "")
    write({"Flat.zip": packed.getvalue().replace(stand_in.encode(), written)})
    read_all(home)
    (hit,) = search(home.index, "аренда").hits
    assert (hit.path, hit.snippet) == ("Flat.zip", name)


def test_a_file_with_a_text_version_is_found_once(home, write):
    write({"attachments/Plan.docx": samples.word("gazebo")})
    read_all(home)
    write({"attachments/Plan.docx.md": text_version("[[attachments/Plan.docx]]", "gazebo")})
    read_all(home)
    assert hits(home, "gazebo") == [("attachments/Plan.docx.md", "", True)]
    (home.vault.root / "attachments/Plan.docx.md").unlink()
    read_all(home)
    assert hits(home, "gazebo") == [("attachments/Plan.docx", "", True)]


def test_a_canvas_is_found_by_its_cards_and_not_by_its_markup(home, write):
    nodes = [
        {"type": "text", "text": "Plant\nквиток", "width": 9},
        {"type": "group", "label": "Beds"},
    ]
    write({"Plan.canvas": json.dumps({"nodes": nodes, "edges": [{"label": "shades"}]})})
    write({"Empty.canvas": "{}", "Odd.canvas": "[1]"})
    read_all(home)
    assert [len(hits(home, word)) for word in ("квиток", "beds", "shades", "width")] == [1, 1, 1, 0]
    assert home.index.missing_words() == (0, 1)


def test_a_file_that_was_just_sent_is_left_to_capture(home, write, monkeypatch):
    read = []

    async def text_of(self, file):
        read.append(file.name)
        return FileText.unpaged("gazebo")

    def capture(seconds):
        (home.vault.root / "attachments/IMG.heic.jpg").write_bytes(b"version")

    monkeypatch.setattr(reader, "VERSION_SECONDS", 60)
    monkeypatch.setattr(FileReader, "text_of", text_of)
    monkeypatch.setattr(home.index, "ocr_languages", "eng")
    write({"attachments/IMG.heic": b"sent"})
    monkeypatch.setattr(reader, "time", SimpleNamespace(monotonic=time.monotonic, sleep=capture))
    read_all(home)
    read_all(home)
    assert read == ["IMG.heic.jpg"]


def test_a_file_that_keeps_failing_is_given_up_and_holds_up_no_other(home, write, monkeypatch):
    async def crash(reader, file):
        return FileText([], FileFault.DELAYED)

    monkeypatch.setattr(FileReader, "text_of", crash)
    write({"a.txt": "a", "b.txt": "b"})
    assert (read_all(home), home.index.missing_words()) == (4, (2, 0))
    monkeypatch.setattr("brain.memory.index.readings.RETRY_SECONDS", 0)
    assert (read_all(home), home.index.missing_words()) == (6, (0, 2))


def test_the_agent_sees_the_words_only_as_outside_text(home, write):
    write({"Lease.pdf": samples.pdf("No trombones")})
    context = replace(home.tool_context(home.writer("test", AGENT)), caller=Caller(""))
    assert "Files not read yet" in Search(query="trombone").run(context)
    read_all(home)
    hidden = Search(query="trombone").run(context)
    assert hidden.startswith("- Lease.pdf#page 1: not the owner's words")
    assert not context.caller.saw_outside_text
    assert "> No trombones" in Search(query="trombone", quotes=True).run(context)
    assert context.caller.saw_outside_text


def test_with_no_service_a_search_reads_a_few_files_and_index_names_the_failures(cli, write):
    write({"Bills.csv": "gas,12\nrhubarb,3", "Broken.pdf": "junk"})
    (hit,) = json.loads(cli("search", "--json", "rhubarb"))
    assert (hit["path"], hit["quoted"]) == ("Bills.csv", True)
    assert "Broken.pdf: It is damaged" in cli("index")
