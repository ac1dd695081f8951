"""`brain-pane`: the tmux driver. It reads no settings, which its user may not see."""

import os
from pathlib import Path

from brain.agent.claude.pane.driver import Driver
from brain.units.runtime.logs import start_logging
from brain.units.runtime.notify import Notifier
from brain.units.runtime.sockets import inherited_listener


def main() -> None:
    start_logging("pane")
    os.environ["LC_ALL"] = "C.UTF-8"  # Or tmux would garble what libtmux reads from it.
    tmux_socket = Path(os.environ["TMUX_SOCKET"])
    driver = Driver(tmux_socket, Path(os.environ["AGENT_HOME"]))
    listener, notifier, status = inherited_listener(), Notifier(), f"driving tmux at {tmux_socket}"
    notifier.ready(status)
    while True:
        driver.serve(listener, notifier.interval)
        notifier.alive(status)
