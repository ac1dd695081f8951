"""The wheel is the whole product, and short commands stay light."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.browser import signed_in
from tests.capture import samples
from tests.fakes.model import reply, tool
from tests.install import command_line

ROOT = Path(__file__).parents[1]


def uv(*arguments):
    subprocess.run([ROOT / ".tools/bin/uv", "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    uv("build", "--wheel", "--out-dir", folder := tmp_path_factory.mktemp("dist"), ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """It gets only the libraries that the package asks for, and none of the tests'."""
    uv("venv", "--no-project", "--python", sys.executable, folder := tmp_path_factory.mktemp("v"))
    yield folder
    shutil.rmtree(folder)


def test_the_wheel_holds_every_file(wheel):
    files = (f for f in (ROOT / "app").rglob("*") if f.is_file() and "__pycache__" not in f.parts)
    with zipfile.ZipFile(wheel) as packed:
        assert {str(file.relative_to(ROOT / "app")) for file in files} <= set(packed.namelist())


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_once_installed_it_files_a_message_and_serves_the_pages(source, wheel, venv, install):
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    package = wheel if source == "wheel" else f"git+{ROOT.as_uri()}@{commit}"
    pins = ("--constraints", ROOT / "requirements/app.txt")
    uv("pip", "install", "--python", venv, "--reinstall-package", "second-brain", *pins, package)
    install.program, install.env["PATH"] = venv / "bin/brain", os.defpath
    assert f"({commit[:7]}" in install.cli("--version").stdout

    card = tool("write_note", path="Lease.md", content="It ends in **May**.")
    install.model.on("The lease", reply("Filed.", card))
    document = install.start().telegram.file(samples.word("No trombones"), file_name="Rules.docx")
    assert install.say(None, document=document, caption="The lease")["text"].startswith("Filed.")
    assert command_line(install.pid("claude"))[0].startswith(str(venv))

    with signed_in(install) as client:
        assert "<strong>May</strong>" in client.get("/note/Lease.md").text
        assert "Rules.docx" in client.get("/search?q=trombones").text
        pages = [client.get(path) for path in ("/", "/chat", "/timeline", "/health", "/graph")]
        assets = {url for page in pages for url in re.findall(r'"(/static/[^"]+)"', page.text)}
        assert assets
        assert {each.status_code for each in [*pages, *map(client.get, assets)]} == {200}


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "brain", "--help"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "click" in imported
    assert not imported & {"aiogram", "asyncio", "httpx", "mcp", "numpy", "pydantic", "rich"}


def test_the_locked_requirements_have_hashes_and_no_urls():
    for file in (ROOT / "requirements").glob("*.txt"):
        pins = file.read_text().replace("\\\n", "").splitlines()
        assert pins
        assert [pin for pin in pins if "--hash=sha256:" not in pin or "://" in pin] == []
