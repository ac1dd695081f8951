"""The `--workspace` option."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from brain.home import Home

workspace_option = click.option(
    "--workspace",
    type=click.Path(path_type=Path),
    help="A project's folder to work in. It stays until /add-dir removes it.",
)


def enter_workspace(home: "Home", folder: Path | None) -> None:
    """Add `folder` to the workspace or, with none, check the WORKSPACE setting.

    The units silently skip a wrong WORKSPACE, so this is where the owner hears of one.
    """
    from brain.workspace.folders import Workspace

    if folder:
        Workspace(home.settings).add(folder.absolute(), as_main=True)
    elif home.settings.workspace:
        Workspace(home.settings).check(home.settings.workspace)
