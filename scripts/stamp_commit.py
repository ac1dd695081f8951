"""A build hook that puts the commit into the wheel, for `brain --version`."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StampCommit(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        commit = runpy.run_path(f"{self.root}/app/brain/version.py")["commit_of"](Path(self.root))
        # An editable install asks git each time.
        if commit and version != "editable":
            self._folder = tempfile.TemporaryDirectory()
            stamp = Path(self._folder.name, "COMMIT")
            stamp.write_text(commit)
            build_data["force_include"][str(stamp)] = "brain/COMMIT"
