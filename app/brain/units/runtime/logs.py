"""Sets up logging, with the journal's levels and without secrets or the owner's words."""

import logging
import os
import sys
import traceback
from collections.abc import Sequence

_PRIORITIES = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3}


class _Formatter(logging.Formatter):
    def __init__(self, unit: str, secrets: Sequence[str]) -> None:
        super().__init__()
        self._unit, self._secrets = unit, secrets

    def format(self, record: logging.LogRecord) -> str:
        # A library's arguments and any exception's message may quote a note, so both are left out.
        text = record.getMessage() if record.name.startswith("brain") else _template(record)
        if record.exc_info and (error := record.exc_info[1]):
            text += f" ({type(error).__name__})"
            if record.levelno >= logging.ERROR:
                text += "\n" + "".join(traceback.format_tb(error.__traceback__))
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        if "JOURNAL_STREAM" in os.environ and not sys.stderr.isatty():
            prefix = f"<{_PRIORITIES.get(record.levelno, 2)}>"
        else:
            prefix = f"{self.formatTime(record, '%H:%M:%S')} {self._unit}: "
        return "\n".join(prefix + line for line in text.splitlines())


def _template(record: logging.LogRecord) -> str:
    return f"{record.name}: {str(record.msg).splitlines()[0] if record.msg else ''}"


def start_logging(unit: str, secrets: Sequence[str] = ()) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(unit, secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("brain").setLevel(logging.INFO)
    sys.excepthook = lambda _, error, __: logging.getLogger("brain").critical(
        "crashed", exc_info=error
    )
