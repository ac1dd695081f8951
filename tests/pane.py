"""A `brain` command in a real terminal: a pane on a tmux server of the test's own."""

import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.fakes.server import wait_for
from tests.install import BRAIN


class Terminal:
    def __init__(self, install, *arguments, columns=100):
        self._folder = tempfile.TemporaryDirectory()
        self._env, self._seen = install.env | {"LANG": "C.UTF-8"}, ""
        self.raw = Path(self._folder.name, "raw")
        self.tmux(
            *("new-session", "-d", "-x", str(columns), "-y", "40", "-c", install.folder),
            *("sh", "-c", 'trap : INT; "$@"; echo "ended with $?"; exec sleep 600', "-"),
            *(BRAIN, *arguments),
            *(";", "pipe-pane", f"cat >{self.raw}"),
        )

    def tmux(self, *arguments, **options):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{self._folder.name}/tmux", *arguments]
        return subprocess.check_output(command, env=self._env, text=True, **options)

    def text(self, *flags):
        """All that has been shown, with what has scrolled away."""
        return self.tmux("capture-pane", "-p", "-S", "-", *flags).rstrip()

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("load-buffer", "-", ";", "paste-buffer", "-p", input=text)

    def send(self, text):
        """From now on, `wait` looks only at what comes after this."""
        # A draft can show a reply before its turn has ended. A turn that goes on is being steered.
        with suppress(AssertionError):
            wait_for(lambda: "working;" not in self.text()[-400:], 5)
        shown = wait_for(lambda: "─\n›" in (shown := self.text()) and shown, 90)
        self._seen = shown[: shown.rindex("\n", 0, shown.rindex("─\n›"))]
        self.type(text)
        self.press("Enter")
        return self

    def _unseen(self):
        """The end of what was seen may have been a draft, since replaced by something shorter."""
        text = self.text()
        pairs = enumerate(zip(text, self._seen, strict=False))
        return text[next((at for at, (a, b) in pairs if a != b), len(self._seen)) :]

    def wait(self, fragment):
        try:
            return wait_for(lambda: fragment in (new := self._unseen()) and new, 90)
        except AssertionError:
            raise AssertionError(f"{fragment!r} is not in:\n{self.text()[-1500:]}") from None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        """As when its window is closed."""
        self.tmux("kill-server")
        self._folder.cleanup()
