"""Taking over from agent-second-brain or ORION. The old install is only ever read."""

import tempfile
from pathlib import Path

from brain.home import Home
from brain.locales import Words
from brain.moving_in import configuration, jobs, notes, servers
from brain.moving_in.move import Move
from brain.moving_in.source import Source
from brain.store import Store
from brain.vault.layout import Vault


def move_in(folder: Path, *, vault: Path | None, jobs_file: Path | None, apply: bool) -> Move:
    """Without `apply`, the report is the same and nothing is written."""
    move = Move(Source.at(folder, jobs_file), apply)
    settings = configuration.take(move, vault)
    with tempfile.TemporaryDirectory() as scratch:
        is_real = apply or (settings.runtime_dir / "state.db").exists()
        store = Store.open(settings) if is_real else Store(Path(scratch), Path(scratch))
        home = Home(settings, store, Vault(settings.vault_path), Words(store, settings.brain_lang))
        for take in (notes.take, jobs.take, servers.take):
            with move.going_on():
                take(move, home)
    return move
