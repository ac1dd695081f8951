"""Words a remedy so that it works where it is shown."""

import shlex
import sys
from pathlib import Path

from brain.locales import Translator


def for_this_install(text: str, i18n: Translator) -> str:
    """Reword a remedy: for a server's inventory and sudo, or for a `brain` that is off the PATH."""
    if i18n.is_server:
        return i18n.advice(text).replace("`chmod ", "`sudo chmod ")
    program = Path(sys.executable).with_name("brain")
    return text.replace("`brain ", f"`{shlex.quote(str(program))} ") if program.exists() else text
