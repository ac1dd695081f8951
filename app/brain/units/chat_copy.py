"""`brain-chat-copy`: replaces the encrypted copy in the admin's chat, once that is due."""

import os
from pathlib import Path

from brain import settings
from brain.home import Home
from brain.routines.chat_copy.sending import ChatCopy
from brain.units.runtime.logs import start_logging


def main() -> None:
    home = Home.open(settings.load(), seed=False)
    start_logging("chat copy", home.settings.secrets)
    key_file = Path(os.environ["CREDENTIALS_DIRECTORY"], "restic-key")
    ChatCopy(home.settings, home.store, home.i18n, home.owners).send_if_due(key_file)
