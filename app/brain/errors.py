"""Errors whose message is meant for a person, or for the agent, to read and act on."""

import errno
import os
from typing import Self


class Translatable(str):
    """An English text that keeps its template, so that `Translator.translate` can word it again.

    It is for an error that may reach a chat. The log and the agent read the English.
    """

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        text = super().__new__(cls, template.format(**values) if values else template)
        text.template, text.values = template, values
        return text

    def __str__(self) -> str:
        return self  # So `str(error)` can still be translated.


class BrainError(Exception):
    """One line that names the cause and, where there is one, the fix."""

    exit_code = 1


class SetupError(BrainError):
    """A setting or the installation is wrong, so starting again would not help."""

    exit_code = os.EX_CONFIG


class Reported(BrainError):
    """The owner has been told of this already, so the failing unit needs no alert."""

    exit_code = 3


def os_reason(error: OSError) -> str:
    """Return the system's words for an error. The usual ones can be translated."""
    usual = {
        errno.EACCES: Translatable("Permission denied"),
        errno.ENOENT: Translatable("No such file or directory"),
        errno.ENOSPC: Translatable("No space left on device"),
        errno.EROFS: Translatable("Read-only file system"),
    }
    return usual.get(error.errno or 0) or str(error.strerror)
