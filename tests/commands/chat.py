"""A phone's chat with the commands, with nothing running."""

import secrets

from brain import commands
from brain.channels.capabilities import ChannelName
from brain.channels.rendering import render
from brain.store.origin import Address
from brain.store.outbox import Outbox
from brain.store.requests import Requests

PHONE = Address(ChannelName.TELEGRAM, 1)


class Shown:
    def __init__(self, message):
        self.message, self.parts = message, render(message.text)
        self.text = "\n".join(part.text for part in self.parts).strip()
        self.buttons = {label: command for row in message.buttons for label, command in row}
        assert all(len(command.encode()) <= 64 for command in self.buttons.values())


class Chat:
    def __init__(self, home):
        self.home = home

    def write(self, path, text=""):
        file = self.home.vault.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())

    def received(self):
        """The messages that have come since the last look."""
        outbox, found = Outbox(self.home.store), []
        while heads := outbox.next_in_each_chat(PHONE.channel):
            outbox.part_sent(heads[0], None, is_last=True)
            found.append(Shown(heads[0]))
        return found

    def say(self, text, is_press=False):
        key = secrets.token_hex()
        assert commands.submit(self.home, key, PHONE, 5, text, is_press=is_press)
        commands.run_request(self.home, Requests(self.home.store).find(key))
        (reply,) = self.received()
        return reply

    def press(self, shown, label):
        command = next(command for name, command in shown.buttons.items() if label in name)
        return self.say(f"/{command}", is_press=True)
