"""Taking over from agent-second-brain or ORION. The old install is only ever read."""

import tempfile
from pathlib import Path

from brain.home import Home
from brain.importer import configuration, jobs, notes, servers
from brain.importer.report import ImportReport
from brain.importer.source import Source
from brain.locales import Translator
from brain.store import Store
from brain.vault.layout import Vault


def import_install(
    folder: Path, *, vault: Path | None, jobs_file: Path | None, apply: bool
) -> ImportReport:
    """Without `apply`, the report is the same and nothing is written."""
    move = ImportReport(Source.at(folder, jobs_file), apply)
    settings = configuration.take(move, vault)
    with tempfile.TemporaryDirectory() as scratch:
        is_real = apply or (settings.runtime_dir / "state.db").exists()
        store = Store.open(settings) if is_real else Store(Path(scratch), Path(scratch))
        home = Home(
            settings, store, Vault(settings.vault_path), Translator(store, settings.brain_lang)
        )
        for take in (notes.take, jobs.take, servers.take):
            with move.going_on():
                take(move, home)
    return move
