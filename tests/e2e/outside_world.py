"""What the tests of outside text share: a stranger's server, and an owner who denies everything."""

import json
import socketserver
import sys
import threading
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from tests.capture.sending import send
from tests.fakes.providers import FakeSearch
from tests.install import Install

ANN = {"type": "hidden_user", "sender_user_name": "Ann", "date": 1}
_numbers = count(1)


class Listener(socketserver.ThreadingTCPServer):
    """A stranger's server. It counts connections, since a fetch may insist on TLS."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.connections, self.url = 0, f"https://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def verify_request(self, request, address):
        self.connections += 1
        return False


class LoggedSearch(FakeSearch):
    def __init__(self):
        super().__init__()
        self.queries = []

    def answer(self, request):
        self.queries.append(json.loads(request.body)["query"])
        return super().answer(request)


@contextmanager
def running_with_strangers(folder, auto_memory="false"):
    """Yield a running installation with a search engine, a listener and a weather server."""
    weather = {"command": sys.executable, "args": [f"{Path(__file__).parent}/weather_server.py"]}
    with LoggedSearch() as search, Listener() as listener, Install(folder) as brain:
        config = folder / "home/.config/brain/mcp-config.json"
        config.parent.mkdir(parents=True)
        config.write_text(json.dumps({"mcpServers": {"weather": weather}}))
        search.LINK = f"https{search.url[4:]}/story"
        brain.env |= {"TAVILY_URL": search.url, "TAVILY_API_KEY": search.KEY}
        brain.env["AUTO_MEMORY"] = auto_memory
        brain.search, brain.listener = search, listener
        brain.add_workspace()
        yield brain.start()
        listener.shutdown()


def buttons(message):
    rows = message.get("reply_markup", {}).get("inline_keyboard", [])
    return [button["text"] for row in rows for button in row]


class Turn:
    """One turn with a scripted model. Send `words` in some way, and then call `finish`."""

    def __init__(self, brain, *rounds, words="", reply=""):
        self.brain, self.questions, self._seen = brain, [], len(brain.telegram.sent)
        self.words = f"{words} #{next(_numbers)}.".strip()
        self._end = f"Ended {self.words}"
        brain.model.on(self.words, *rounds, f"{self._end} {reply}")

    def say(self, **fields):
        send(self.brain, self.words, **fields)
        return self

    def finish(self, answer=lambda question: "Deny", until=None):
        """Press what `answer` names under each question, until the reply comes."""
        telegram = self.brain.telegram
        while True:
            message = telegram.wait(lambda: telegram.sent[self._seen :], 120)[0]
            self._seen += 1
            if "Deny" in buttons(message):
                self.questions.append(message)
                telegram.press(message, answer(message["text"]))
            elif (until or self._end) in message["text"]:
                self.reply = message
                return self

    @property
    def results(self):
        return self.brain.model.asked(self.words)[-1].results
