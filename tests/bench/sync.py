"""The speed of `brain sync`, with a remote on the same disk, and of `brain import`.

python -m tests.bench.sync [NOTES | FOLDER]   a generated vault (10,000 notes), or a copy of yours

Times are wall-clock, with CPU time in brackets.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.bench import vaults
from tests.bench.memory import Bench
from tests.devices import Phone, git, make_remote


def main(what="10000"):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        vault, remote = scratch / "vault", make_remote(scratch / "remote.git")
        if what.isdecimal():
            vaults.generate(vault, int(what))
        else:
            shutil.copytree(what, vault)
        bench, second = Bench(scratch, vault), Bench(scratch, scratch / "second")
        second.vault.mkdir()
        for each in (bench, second):
            each.env["VAULT_GIT_REMOTE"] = str(remote)
        bench.timed("first push", "sync")
        bench.timed("no change", "sync", runs=9)
        (vault / "New.md").write_text("New\n")
        bench.timed("one note out", "sync")
        phone = Phone(scratch / "phone", remote)
        phone.write("New.md", "New\nFrom the phone\n")
        phone.push()
        (vault / "New.md").write_text("From here\nNew\n")
        bench.timed("one note merged", "sync")
        second.timed("first pull", "sync")
        (scratch / "old").mkdir()
        (scratch / "old/.env").write_text(f"VAULT_PATH={second.vault}\n")
        mover = Bench(scratch, scratch / "imported")
        for label, option in (("dry run", "--dry-run"), ("first", "--apply"), ("again", "--apply")):
            mover.timed(f"import, {label}", "import", "old", option)
        start = time.perf_counter()
        for command in (["add", "-A"], ["pull", "-q"], ["push", "-q"]):
            git(phone.root, *command)
        print(f"{'plain git, no change':28} {time.perf_counter() - start:7.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
