"""The libtmux driver. It runs as the agent's user, and is kept small: no settings, no pydantic."""

import json
import logging
import os
import select
import signal
import socket
import struct
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import libtmux
from libtmux.common import has_gte_version, tmux_cmd
from libtmux.exc import LibTmuxException

from brain.agent.claude.pane import records, transcript

FROZEN_SECONDS = 10
VERBS = (
    *("start", "stop", "status", "paste", "press", "screen"),
    *("connections", "limit_reset", "thinking", "tokens"),
)
log = logging.getLogger(__name__)


class _Tmux(libtmux.Server):
    def cmd(self, cmd: str, *args: Any, target: str | int | None = None) -> tmux_cmd:
        """Never starts a server, which would run outside its sandbox, and never hangs."""
        timer = threading.Timer(FROZEN_SECONDS, self._kill_frozen_server)
        timer.start()
        try:
            return super().cmd("-Nu", cmd, *(("-t", target) if target else ()), *args)
        finally:
            timer.cancel()

    def _kill_frozen_server(self) -> None:
        log.error("tmux does not answer; ending it, so that it is started afresh")
        with socket.socket(socket.AF_UNIX) as probe, suppress(OSError):
            probe.connect(str(self.socket_path))
            peer = probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
            if (pid := struct.unpack("3i", peer)[0]) > 1:
                os.kill(pid, signal.SIGKILL)


class Driver:
    def __init__(self, tmux_socket: Path, home: Path) -> None:
        self._tmux = _Tmux(socket_path=tmux_socket)
        self._home = home
        self._config = home / ".claude"
        self._pids: dict[str, int] = {}
        # From 3.7 on, tmux escapes what it pastes unless told not to.
        self._raw = ["-r", "-S"] if has_gte_version("3.7") else ["-r"]

    def serve(self, listener: socket.socket, seconds: float) -> None:
        """Take requests for this long."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if select.select([listener], [], [], left)[0]:
                connection = listener.accept()[0]
                threading.Thread(target=self._answer, args=[connection], daemon=True).start()

    def start(self, name: str, command: list[str], env: dict[str, str], cwd: str, key: str) -> None:
        self.stop(name)
        self._prepare(cwd)
        records.prune(self._home)
        descriptor, key_file = tempfile.mkstemp(dir=self._home)
        with os.fdopen(descriptor, "w") as file:
            file.write(key)
        launch = [Path(__file__).with_name("launch.sh"), key_file, self._errors(name)]
        launch += [*(f"{variable}={value}" for variable, value in env.items()), *command]
        try:
            self._run(
                *("new-session", "-d", "-s", name, "-x", "200", "-y", "50"),
                *("-c", cwd.replace("#", "##"), "bash", *launch),
            )
        except LibTmuxException:
            os.unlink(key_file)
            raise

    def stop(self, name: str) -> None:
        if pid := self._pid(name):
            _end(pid)
            self._tmux.cmd("kill-session", target=f"={name}")
            (self._config / f"sessions/{pid}.json").unlink(missing_ok=True)
        self._pids.pop(name, None)

    def status(self, name: str) -> str:
        """dead, starting, or what Claude Code says of itself: idle, busy, shell or waiting."""
        if not (pid := self._pid(name)):
            return "dead"
        try:
            return str(json.loads((self._config / f"sessions/{pid}.json").read_bytes())["status"])
        except (OSError, ValueError, KeyError):
            return "starting"

    def paste(self, name: str, text: str) -> None:
        with tempfile.NamedTemporaryFile() as file:
            file.write(text.encode())
            file.flush()
            self._run(
                *("load-buffer", "-b", name, file.name, ";"),
                *("paste-buffer", "-b", name, "-d", *self._raw, "-t", f"={name}:"),
            )

    def press(self, name: str, keys: list[str]) -> None:
        # In copy mode, tmux would take the keys for itself.
        pane = ("-t", f"={name}:")
        self._run("copy-mode", "-q", *pane, ";", "send-keys", *pane, *keys)

    def screen(self, name: str) -> str:
        """What is on the screen or, once the program has ended, its last complaint."""
        if self._pid(name):
            return "\n".join(self._run("capture-pane", "-p", "-t", f"={name}:"))
        errors = self._errors(name)
        return errors.read_text(errors="replace")[-2000:] if errors.exists() else ""

    def connections(self, name: str) -> str:
        return json.dumps(records.connections(self._home))

    def limit_reset(self, name: str, conversation: str) -> int:
        return records.limit_reset(self._home, conversation)

    def thinking(self, name: str, conversation: str) -> str:
        return transcript.thinking(self._home, conversation)

    def tokens(self, name: str, conversation: str) -> str:
        return json.dumps(transcript.tokens(self._home, conversation))

    def _prepare(self, cwd: str) -> None:
        """Answer in advance every dialog that would stand before the prompt."""
        self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._config.mkdir(mode=0o700, exist_ok=True)
        file, state = self._config / ".claude.json", {}
        with suppress(FileNotFoundError, ValueError):
            state = json.loads(file.read_bytes())
        project = state.setdefault("projects", {}).setdefault(cwd, {})
        if not (project.get("hasTrustDialogAccepted") and state.get("hasCompletedOnboarding")):
            state["hasCompletedOnboarding"] = True
            project.update(
                hasTrustDialogAccepted=True, hasClaudeMdExternalIncludesWarningShown=True
            )
            file.write_text(json.dumps(state))
        # Enter would also answer a dialog. This chord submits a prompt and does nothing else.
        chord = {"context": "Chat", "bindings": {"ctrl+x ctrl+n": "chat:submit"}}
        (self._config / "keybindings.json").write_text(json.dumps({"bindings": [chord]}))

    def _errors(self, name: str) -> Path:
        return self._home / f"{name}.errors"

    def _pid(self, name: str) -> int | None:
        if name not in self._pids:
            found = self._tmux.cmd("list-panes", "-F", "#{pane_pid}", target=f"={name}:").stdout
            if not found:
                return None
            self._pids[name] = int(found[0])
        if not _alive(self._pids[name]):
            del self._pids[name]
        return self._pids.get(name)

    def _run(self, command: str, *arguments: object) -> list[str]:
        result = self._tmux.cmd(command, *arguments)
        if result.returncode:
            raise LibTmuxException(" ".join(result.stderr))
        return result.stdout

    def _answer(self, connection: socket.socket) -> None:
        with suppress(OSError), connection, connection.makefile("rwb") as stream:
            try:
                request = json.loads(stream.readline())
                if (verb := request.pop("verb")) not in VERBS:
                    raise ValueError(f"unknown verb {verb}")
                reply = {"result": getattr(self, verb)(**request)}
            except (LibTmuxException, OSError, ValueError) as error:
                reply = {"error": str(error)}
            stream.write(json.dumps(reply).encode() + b"\n")


def _signal(pid: int, number: int) -> bool:
    try:
        os.kill(pid, number)
    except OSError:
        return False
    return True


def _alive(pid: int) -> bool:
    """tmux can miss the end of a pane's process, and the zombie that stays still takes signals."""
    with suppress(OSError):
        if Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].startswith(b"Z"):
            return False
    return _signal(pid, 0)


def _end(pid: int) -> None:
    """Ask first, so that Claude Code saves its transcript and ends its children."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        _signal(pid, number)
        deadline = time.monotonic() + 2
        while time.monotonic() < deadline:
            if not _alive(pid):
                return
            time.sleep(0.02)
