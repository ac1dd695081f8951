"""The owner's side of each channel, behind the same few verbs."""

import re
import time

from tests.fakes.server import wait_for


class Chat:
    def __init__(self, install):
        self.install = install

    def say(self, text):
        """Send a text; return what `edit` takes."""
        raise NotImplementedError

    def edit(self, message, text):
        raise NotImplementedError

    def shown(self):
        """Each message of ours, as its text and as what `press` takes."""
        raise NotImplementedError

    def press(self, message, label):
        raise NotImplementedError

    def ask_for_reminders(self):
        """Choose this chat for reminders, unless it gets them already."""
        seen = len(self.shown())
        self.say("/household")
        text, message = wait_for(lambda: [m for m in self.shown()[seen:] if "admin" in m[0]])[0]
        if f"⏰ {(title := type(self).__name__)}" not in text:
            self.press(message, title)

    def wait(self, fragment):
        """The last message that holds `fragment`."""
        found = wait_for(lambda: [m for text, m in self.shown() if fragment in text], what=fragment)
        return found[-1]


class Telegram(Chat):
    def say(self, text):
        return self.install.telegram.say(text)

    def edit(self, message, text):
        edit = {"text": text, "edit_date": int(time.time())}
        self.install.telegram.push(edited_message=message | edit)

    def shown(self):
        return [(message["text"], message) for message in self.install.telegram.sent]

    def press(self, message, label):
        self.install.telegram.press(message, label)


class Discord(Chat):
    def say(self, text):
        return self.install.discord.say(text)

    def edit(self, message, text):
        self.install.discord.edit(message, text)

    def shown(self):
        return [(re.sub(r"\\(\W)|[*`]", r"\1", m["content"]), m) for m in self.install.discord.sent]

    def press(self, message, label):
        self.install.discord.press(message, label)


class Web(Chat):
    """The chat's page in Chromium. A message is its element's id."""

    def __init__(self, page):
        self.page, self._box = page, page.get_by_role("textbox", name="Message")
        page.goto("/chat")

    def say(self, text):
        self._box.fill(text)
        self.page.get_by_role("button", name="Send").click()
        return text

    def edit(self, message, text):
        self.page.locator("#log .sent", has_text=message).get_by_role("button", name="Edit").click()
        assert self._box.input_value() == message
        self.say(text)

    def shown(self):
        said = self.page.locator("#log [data-message]")
        return said.evaluate_all("(all) => all.map((each) => [each.textContent, each.id])")

    def press(self, message, label):
        self.page.locator(f"#{message}").get_by_role("button", name=label).first.click()

    def ask_for_reminders(self):
        """It shows those that were set in it."""
