"""The wheel is the whole product, and short commands stay light."""

import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    build = [ROOT / ".tools/bin/uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT]
    subprocess.run(build, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())
    files = (f for f in (ROOT / "app").rglob("*") if f.is_file() and f.suffix != ".pyc")
    assert {str(file.relative_to(ROOT / "app")) for file in files} <= packed

    env = {"PATH": "/usr/bin:/bin", "HOME": tmp_path, "PYTHONPATH": tmp_path / "site"}
    for command in (["check"], ["add", "from the wheel"]):
        run = [sys.executable, "-m", "brain", *command]
        subprocess.run(run, env=env | {"VAULT_PATH": "notes"}, cwd=tmp_path, check=True)
    assert "from the wheel" in next((tmp_path / "notes/daily").iterdir()).read_text()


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
