"""`brain-tmux`: becomes the private tmux server, which outlives the units that use it."""

import os
from pathlib import Path

CONFIG = Path(__file__).parents[1] / "agent/claude/pane/tmux.conf"


def main() -> None:
    command = ["tmux", "-u", "-D", "-f", str(CONFIG), "-S", os.environ["TMUX_SOCKET"]]
    os.execvpe("tmux", command, {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"})
