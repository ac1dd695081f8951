"""Runs git so that nothing in the vault, `.git` included, can make it run anything else."""

import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from brain.errors import BrainError, Translatable

TIMEOUT_SECONDS = 1800
NAME, EMAIL = "Second Brain", "second-brain@localhost"
_CONFIG = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "core.fsync": "committed",
    "core.fsyncMethod": "batch",
    "core.fileMode": "false",
    "core.splitIndex": "false",
    "core.bigFileThreshold": "8m",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "pack.windowMemory": "32m",
    "push.gpgSign": "false",
    "protocol.ext.allow": "never",
    "http.lowSpeedLimit": "100",
    "http.lowSpeedTime": "60",
}
# The owner's ways of logging in are kept. Any other GIT_ variable could aim git elsewhere.
_INHERITED = ("GIT_SSH", "GIT_SSL", "GIT_ASKPASS", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM")


class SyncError(BrainError):
    """This sync did not finish. The notes are whole, and the next one takes it up."""


@dataclass(frozen=True)
class Git:
    folder: Path
    env: Mapping[str, str]
    config: Mapping[str, str] = field(default_factory=dict)
    pulse: Callable[[], None] = lambda: None  # Called at least every second while git works.

    def with_remote(self, url: str, keys: Path) -> "Git":
        """Return a git that knows the remote as `vault`.

        The address may hold a token, so it goes on no command line and into no file.
        """
        env = dict(self.env)
        if (key := keys / "deploy-key").is_file():
            options = (
                *("BatchMode=yes", "IdentitiesOnly=yes", "ServerAliveInterval=15"),
                *("StrictHostKeyChecking=accept-new", f'UserKnownHostsFile="{keys}/known_hosts"'),
            )
            words = ["ssh", "-i", str(key), *(f"-o{option}" for option in options)]
            env["GIT_SSH_COMMAND"] = shlex.join(words)
        return replace(self, env=env, config={**self.config, "remote.vault.url": url})

    def __call__(self, *arguments: str, feed: bytes = b"", seconds: float = TIMEOUT_SECONDS) -> str:
        return self.with_warnings(*arguments, feed=feed, seconds=seconds)[0]

    def with_warnings(
        self, *arguments: str, feed: bytes = b"", seconds: float = TIMEOUT_SECONDS
    ) -> tuple[str, str]:
        """Run a command that must succeed; return its output, and what else it said."""
        code, output, stderr = self._run(arguments, feed, seconds)
        if code:
            raise SyncError(
                Translatable(
                    "git {command} failed: {reason}", command=arguments[0], reason=_summary(stderr)
                )
            )
        return output, stderr

    def ask(self, *arguments: str) -> str | None:
        """Run a command whose failure is an answer; return None if it fails."""
        code, output, _ = self._run(arguments, b"", TIMEOUT_SECONDS)
        return None if code else output

    @contextmanager
    def blobs(self, names: Iterable[str]) -> Iterator[Callable[[str], bytes]]:
        """Give a reader of file contents by id, in this order. Any of them may be passed over."""
        listing = "".join(f"{name}\n" for name in names).encode()
        with self._started(("cat-file", "--batch", "--buffer"), listing) as process:

            def read(wanted: str) -> bytes:
                assert process.stdout
                while True:
                    self.pulse()
                    name, _, size = (process.stdout.readline().split() + [b""] * 3)[:3]
                    content = process.stdout.read(int(size)) if size else b""
                    if not size or process.stdout.read(1) != b"\n":
                        raise SyncError(
                            Translatable(
                                "The vault's repository lacks the object {wanted}.", wanted=wanted
                            )
                        )
                    if name.decode() == wanted:
                        return content

            yield read

    def _run(self, arguments: tuple[str, ...], feed: bytes, seconds: float) -> tuple[int, str, str]:
        deadline = time.monotonic() + seconds
        with self._started(arguments, feed) as process:
            while time.monotonic() < deadline:
                self.pulse()
                with suppress(subprocess.TimeoutExpired):
                    output, stderr = map(os.fsdecode, process.communicate(timeout=1))
                    return process.returncode, output.removesuffix("\n"), stderr
        raise SyncError(
            Translatable(
                "git {command} did not finish in {seconds:.0f} seconds.",
                command=arguments[0],
                seconds=seconds,
            )
        )

    @contextmanager
    def _started(
        self, arguments: tuple[str, ...], feed: bytes
    ) -> Iterator[subprocess.Popen[bytes]]:
        env = {n: v for n, v in os.environ.items() if n[:4] != "GIT_" or n.startswith(_INHERITED)}
        env |= {"LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", **self.env}
        for role in ("AUTHOR", "COMMITTER"):
            env |= {f"GIT_{role}_NAME": NAME, f"GIT_{role}_EMAIL": EMAIL}
        for number, (name, value) in enumerate({**_CONFIG, **self.config}.items()):
            env |= {f"GIT_CONFIG_KEY_{number}": name, f"GIT_CONFIG_VALUE_{number}": value}
            env["GIT_CONFIG_COUNT"] = str(number + 1)
        # From a file: `communicate` stops feeding a pipe once it has timed out.
        with tempfile.TemporaryFile() as source:
            source.write(feed)
            source.seek(0)
            try:
                process = subprocess.Popen(
                    ["git", *arguments],
                    cwd=self.folder,
                    env=env,
                    stdin=source,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    # With no terminal, ssh cannot stop to ask a question.
                    start_new_session=True,
                )
            except FileNotFoundError as error:
                raise SyncError(Translatable("{path} is missing.", path=error.filename)) from None
        with process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGTERM)


def _summary(stderr: str) -> str:
    lines = [line for line in stderr.splitlines() if not line.startswith(("hint:", "Warning:"))]
    text = " ".join(re.split("Please make sure|Errors logged to", " ".join(lines))[0].split())
    return re.sub(r"(?<=://)[^/\s]*@", "", text)[:400]
