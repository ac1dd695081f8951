"""Imports an install of agent-second-brain or ORION. The old install is only ever read."""

import tempfile
from pathlib import Path

from brain.clock import Clock
from brain.home import Home
from brain.importer import configuration, jobs, notes, servers
from brain.importer.report import ImportReport
from brain.importer.source import Source
from brain.store import Store
from brain.vault.layout import Vault


def import_install(
    folder: Path, *, vault: Path | None, jobs_file: Path | None, apply: bool
) -> ImportReport:
    """Import the install in `folder`, and return the report.

    Without `apply`, the report is the same but nothing is written.
    """
    report = ImportReport(Source.at(folder, jobs_file), apply)
    settings = configuration.take(report, vault)
    with tempfile.TemporaryDirectory() as scratch:
        is_real = apply or (settings.runtime_dir / "state.db").exists()
        folders = (settings.runtime_dir, settings.socket_dir) if is_real else (Path(scratch),) * 2
        home = Home(settings, Store(*folders, Clock(settings.tz)), Vault(settings.vault_path))
        for take in (notes.take, jobs.take, servers.take):
            with report.catching():
                take(report, home)
    return report
