"""A command on a terminal of its own, answered as a person would."""

import os
import pty
import select
import time
from contextlib import suppress


class Terminal:
    def __init__(self, command, **options):
        self._read, self._seen = b"", 0
        self._pid, self._screen = pty.fork()
        if not self._pid:
            os.chdir(options.get("cwd", "."))
            os.execvpe(command[0], list(map(str, command)), options.get("env", os.environ))

    @property
    def output(self):
        return self._read.decode(errors="replace")

    def answer(self, question, text):
        while (at := self._read.find(question.encode(), self._seen)) < 0:
            assert self._read_more(), f"It never asked {question!r}:\n{self.output}"
        self._seen = at + len(question)
        time.sleep(0.5)  # A prompt for a secret throws away what was typed before it was ready.
        os.write(self._screen, f"{text}\r".encode())

    def finish(self, fails=False):
        while self._read_more():
            pass
        os.close(self._screen)
        assert bool(os.waitpid(self._pid, 0)[1]) == fails, self.output
        return self.output

    def _read_more(self):
        assert select.select([self._screen], [], [], 600)[0], f"It hangs:\n{self.output}"
        with suppress(OSError):  # Linux says so that the command has ended.
            self._read += (more := os.read(self._screen, 65536))
            return bool(more)
        return False
