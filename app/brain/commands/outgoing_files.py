"""Keeps the files that commands make. Each waits on disk until it is delivered."""

import shutil
from pathlib import Path

from brain.home import Home
from brain.store.requests import Request

KEPT_SECONDS = 7 * 86_400


def new_file(home: Home, request: Request, name: str) -> Path:
    """Return the place for a reply's file of this name, and clear away the old ones."""
    folder = home.settings.runtime_dir / "outgoing" / str(request.id)
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.parent.iterdir():
        if old != folder and old.stat().st_mtime < home.clock.now() - KEPT_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    return folder / name
