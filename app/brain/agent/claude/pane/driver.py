"""The libtmux driver. It runs as the agent's user, and is kept small: no settings, no pydantic."""

import json
import logging
import os
import select
import shlex
import signal
import socket
import struct
import sys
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

FROZEN_SECONDS = 12
TMUX_VERBS = ("start", "stop", "status", "paste", "press", "screen")
VERBS = (
    *TMUX_VERBS,
    "connections",
    "limit_reset",
    "thinking",
    "tokens",
    "rewind",
    "read_only_tools",
)
log = logging.getLogger(__name__)


class _Server(libtmux.Server):
    def cmd(self, cmd: str, *args: Any, target: str | int | None = None) -> tmux_cmd:
        """Run a command with -N, so that no server is started here, outside its own sandbox."""
        aim = ("-t", target) if target else ()
        return tmux_cmd("-N", f"-S{self.socket_path}", cmd, *aim, *args)


class Driver:
    def __init__(self, tmux_socket: Path, home: Path) -> None:
        self._tmux = _Server(socket_path=tmux_socket)
        self._home = home
        self._config = home / ".claude"
        self._panes: dict[str, libtmux.Pane] = {}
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
            self._tmux.new_session(
                name,
                x=200,
                y=50,
                start_directory=cwd.replace("#", "##"),
                window_command=shlex.join(["exec", "bash", *map(str, launch)]),
            )
        except LibTmuxException:
            os.unlink(key_file)
            raise

    def stop(self, name: str) -> None:
        if pane := self._pane(name):
            _end(_pid(pane))
            self._status_file(pane).unlink(missing_ok=True)
        if session := self._tmux.sessions.get(session_name=name, default=None):
            with suppress(LibTmuxException):  # It may have just ended with its process.
                session.kill()

    def status(self, name: str) -> str:
        """Return dead, starting, or Claude Code's own word: idle, busy, shell or waiting."""
        if not (pane := self._pane(name)):
            return "dead"
        return str(self._record(pane).get("status", "starting"))

    def paste(self, name: str, text: str) -> None:
        with tempfile.NamedTemporaryFile() as file:
            file.write(text.encode())
            file.flush()
            load = ["load-buffer", "-b", name, file.name]
            self._chain(name, load, ["paste-buffer", "-b", name, "-d", *self._raw])

    def press(self, name: str, keys: list[str]) -> None:
        # In copy mode, tmux would take the keys for itself.
        self._chain(name, ["copy-mode", "-q", "-t", f"={name}:"], ["send-keys", *keys])

    def screen(self, name: str) -> str:
        """Return what is on the screen or, once the program has ended, its last complaint."""
        if pane := self._pane(name):
            return "\n".join(pane.capture_pane())
        errors = self._errors(name)
        return errors.read_text(errors="replace")[-2000:] if errors.exists() else ""

    def connections(self, name: str) -> str:
        started = self._record(pane).get("startedAt") if (pane := self._pane(name)) else None
        return json.dumps(records.connections(self._home, started / 1000) if started else {})

    def limit_reset(self, name: str, conversation: str) -> int:
        return transcript.limit_reset(self._home, conversation)

    def thinking(self, name: str, conversation: str) -> str:
        return transcript.thinking(self._home, conversation)

    def tokens(self, name: str, conversations: list[str]) -> str:
        return json.dumps(transcript.tokens(self._home, conversations))

    def rewind(self, name: str, conversation: str, prompt_id: str) -> None:
        transcript.rewind(self._home, conversation, prompt_id)

    def read_only_tools(self, name: str, config: str, server: str) -> str:
        """Return, as JSON, the tools of an MCP server that say that they only read."""
        probe = [sys.executable, "-P", "-m", f"{__package__}.read_only_tools", config, server]
        with tempfile.NamedTemporaryFile("r", dir=self._home) as answer:
            command = shlex.join(["env", f"HOME={self._home}", *probe])
            command += f" >{shlex.quote(answer.name)} 2>/dev/null; true"
            self._tmux.cmd("run-shell", command.replace("#", "##"))
            return answer.read() or "[]"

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

    def _status_file(self, pane: libtmux.Pane) -> Path:
        return self._config / f"sessions/{pane.pane_pid}.json"

    def _record(self, pane: libtmux.Pane) -> dict[str, Any]:
        """Return what Claude Code says of itself, once it has begun to."""
        try:
            return dict(json.loads(self._status_file(pane).read_bytes()))
        except (OSError, ValueError):
            return {}

    def _pane(self, name: str) -> libtmux.Pane | None:
        """Return the pane of this session if its program runs. tmux is asked only for a new one."""
        if (pane := self._panes.get(name)) and _alive(_pid(pane)):
            return pane
        with suppress(LibTmuxException):  # The session may end between the two questions.
            session = self._tmux.sessions.get(session_name=name, default=None)
            if session and (pane := session.active_pane) and _alive(_pid(pane)):
                self._panes[name] = pane
                return pane
        return None

    def _chain(self, name: str, first: list[str], then: list[str]) -> None:
        """Run two commands in one call, the second in this session's pane.

        Each message waits for these, and `Pane.send_keys` would also fail in silence.
        """
        if not (pane := self._pane(name)):
            raise LibTmuxException("the pane has gone")
        result = self._tmux.cmd(*first, ";", then[0], "-t", pane.pane_id, *then[1:])
        if result.returncode:
            raise LibTmuxException(" ".join(result.stderr))

    def _kill_frozen_server(self) -> None:
        log.error("tmux does not answer; ending it, so that it is started afresh")
        with socket.socket(socket.AF_UNIX) as probe, suppress(OSError):
            probe.connect(str(self._tmux.socket_path))
            peer = probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
            if (pid := struct.unpack("3i", peer)[0]) > 1:
                os.kill(pid, signal.SIGKILL)

    def _call(self, verb: str, arguments: dict[str, Any]) -> object:
        """Run a verb. libtmux has no time-outs, so a timer ends a server that does not answer."""
        if verb not in VERBS:
            raise ValueError(f"unknown verb {verb}")
        timer = threading.Timer(FROZEN_SECONDS, self._kill_frozen_server)
        if verb in TMUX_VERBS:
            timer.start()
        try:
            return getattr(self, verb)(**arguments)
        finally:
            timer.cancel()

    def _answer(self, connection: socket.socket) -> None:
        with suppress(OSError), connection, connection.makefile("rwb") as stream:
            try:
                request = json.loads(stream.readline())
                reply = {"result": self._call(request.pop("verb"), request)}
            except (LibTmuxException, OSError, ValueError) as error:
                reply = {"error": str(error)}
            stream.write(json.dumps(reply).encode() + b"\n")


def _pid(pane: libtmux.Pane) -> int:
    return int(str(pane.pane_pid))


def _signal(pid: int, number: int) -> bool:
    try:
        os.kill(pid, number)
    except OSError:
        return False
    return True


def _alive(pid: int) -> bool:
    """Whether a process runs. tmux can leave a zombie, which still takes signals."""
    with suppress(OSError):
        if Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].startswith(b"Z"):
            return False
    return _signal(pid, 0)


def _end(pid: int) -> None:
    """End Claude Code, gently at first, so that it saves its transcript and ends its children."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        _signal(pid, number)
        # Long enough for it to save a login that it has just renewed.
        deadline = time.monotonic() + (5 if number == signal.SIGTERM else 2)
        while time.monotonic() < deadline:
            if not _alive(pid):
                return
            time.sleep(0.02)
