"""The web chat's sender. Like the page, it keeps each message until the server has stored it."""

import os
import queue
import threading
import time
from contextlib import suppress

import httpx
from lxml import html


class Browser:
    def __init__(self, install, traps):
        self._install, self._traps, self._client = install, traps, None
        self.queue, self.files, self.repeats = queue.Queue(), 0, 0

    def open(self, client):
        self._client = client
        threading.Thread(target=self._send_all, daemon=True).start()

    def close(self):
        self.queue.put(None)

    def send(self, key, text="", files=()):
        self.files += len(files)
        self.queue.put(({"key": key, "text": text}, files))

    def said(self):
        """Return the text of each of our messages, from all of the chat's pages."""
        texts, links = [], ["/chat"]
        while links:
            page = html.fromstring(self._client.get(links[0]).raise_for_status().text)
            texts += (item.text_content().strip() for item in page.xpath("//li[@data-message]"))
            links = page.xpath("//a[starts-with(@href, '/chat?before=')]/@href")
        return texts

    def _send_all(self):
        for form, files in iter(self.queue.get, None):
            while not (self._client.is_closed or self._is_saved(form, files)):
                self.repeats += 1
                time.sleep(0.2)
            self.queue.task_done()

    def _is_saved(self, form, files):
        traps, spool = self._traps, self._install.runtime / "spool"
        whole = self._client.build_request("POST", "/capture", data=form, files=files or None)
        body, before = whole.read(), _names_in(spool)

        def halves():
            yield body[: len(body) // 2]
            if files and traps.step == "upload":
                self._client.get("/offline")  # By its answer, the unit is up and has our half.
                traps.reach("upload", ["web"])
            yield body[len(body) // 2 :]

        if files:
            traps.watch("spool", ["web"], lambda: _names_in(spool) - before)
        with suppress(httpx.TransportError):
            answer = self._client.post("/capture", content=halves(), headers=whole.headers)
            is_answer_lost = files and traps.reach("saved", ["web"])
            return answer.is_success and not is_answer_lost
        return False


def _names_in(folder):
    return set(os.listdir(folder)) if folder.exists() else set()
