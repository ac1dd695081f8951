"""One generated and indexed vault of each size, which the benchmarks take turns to use.

python -m tests.bench.kept [NOTES ...]     Makes them ahead of time.

They are kept in `.bench/`, or in BENCH_CACHE, and may be deleted. An index holds only for the very
files that it was made from, so a vault is used where it is, and put back as it was before each use.
"""

import filecmp
import json
import os
import shutil
import sys
import tempfile
import zlib
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from brain.home import Home
from brain.lock import locked
from brain.settings import Settings
from tests.bench import questions, vaults
from tests.install import Install

CACHE = Path(os.environ.get("BENCH_CACHE", Path(__file__).parents[2] / ".bench"))


@contextmanager
def install(notes):
    """Yield an install that is not started yet, with the `cards` and `answers` of its vault.

    `questions.generate` says what the vault holds.
    """
    (place := CACHE / str(notes)).mkdir(parents=True, exist_ok=True)
    with locked(place), tempfile.TemporaryDirectory() as folder:
        cards, answers = _generated(place, notes)
        _mirror(place / "original", place / "vault")
        with Install(Path(folder), VAULT_PATH=str(place / "vault")) as brain:
            brain.vault, brain.cards, brain.answers = place / "vault", cards, answers
            brain.runtime.mkdir(mode=0o700)
            _move_index(place, brain.runtime)
            try:
                brain.cli("index", timeout=900, check=True)
                yield brain
            finally:
                brain.stop()
                _move_index(brain.runtime, place)


def home_of(brain):
    return Home.open(Settings.of(brain.env, brain.folder / ".env"))


def _generated(place, notes):
    """Make the vault anew each day, and when its generator changes."""
    today = datetime.now(ZoneInfo("Europe/Berlin")).date()
    source = b"".join(Path(module.__file__).read_bytes() for module in (questions, vaults))
    if not (made := place / f"{today}-{zlib.crc32(source)}.json").exists():
        for old in place.iterdir():
            shutil.rmtree(old) if old.is_dir() else old.unlink()
        made.write_text(json.dumps(questions.generate(place / "original", notes, today)))
    return json.loads(made.read_text())


def _mirror(original, copy):
    """Make the copy as the original is, touching only the files that differ."""
    copy.mkdir(exist_ok=True)
    found = filecmp.dircmp(original, copy, ignore=[])
    for extra in map(copy.joinpath, found.right_only):
        shutil.rmtree(extra) if extra.is_dir() else extra.unlink()
    for name in (*found.left_only, *found.diff_files, *found.common_dirs):
        (_mirror if (original / name).is_dir() else shutil.copy2)(original / name, copy / name)


def _move_index(source, target):
    for file in source.glob("index.db*"):
        shutil.move(file, target)


if __name__ == "__main__":
    for size in sys.argv[1:]:
        with install(int(size)):
            pass
