"""Names the release that runs: its version, and the commit that it was built from."""

import subprocess
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

PACKAGE = Path(__file__).parent


def commit_of(checkout: Path) -> str | None:
    """Return the checkout's commit, with `-dirty` if files differ from it."""
    if (checkout / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "describe", "--always", "--dirty", "--exclude=*"]
            return subprocess.check_output(command, cwd=checkout, text=True).strip()
    return None


def release() -> str:
    """Return the version, such as `0.1.0 (1a2b3c4)`. A wheel has its commit in a file."""
    stamp = PACKAGE / "COMMIT"
    commit = stamp.read_text("ascii") if stamp.exists() else commit_of(PACKAGE.parents[1])
    return f"{version('second-brain')} ({commit})" if commit else version("second-brain")
