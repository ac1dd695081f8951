"""What the fakes share: a threaded HTTP server on loopback, and a way to wait for it."""

import json
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: Message
    body: bytes
    method: str = "POST"


@dataclass
class Response:
    """`body` is JSON data, bytes, or an iterator of byte chunks that are sent as they come."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


class Hangup(Exception):
    """Close the connection without an answer."""


def wait_for(condition, seconds=60, what=None):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {seconds} s for {what or condition}")
        time.sleep(0.01)
    return value


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.add(self.connection)
        with suppress(OSError, Hangup):
            super().handle()
        self.server.connections.discard(self.connection)

    def do_POST(self):
        url = urlsplit(self.path)
        request = Request(url.path, parse_qs(url.query), self.headers, self._body(), self.command)
        response = self.server.fake.answer(request)
        body = response.body
        if isinstance(body, dict | list):
            body = json.dumps(body).encode()
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        if isinstance(body, bytes):
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)
            return
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in body:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    do_GET = do_HEAD = do_PUT = do_PATCH = do_DELETE = do_POST

    def _body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def log_message(self, *args):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class Fake:
    def __init__(self, port=0):
        self.port = port
        self.changed = threading.Condition()
        self._server = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def answer(self, request):
        raise NotImplementedError

    def start(self):
        """Also after `stop`, on the same port."""
        self._server = _Server(("127.0.0.1", self.port), _Handler)
        self._server.fake, self._server.connections = self, set()
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
        for connection in list(self._server.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def wait(self, condition, seconds=60):
        """Like `wait_for`, but woken by the fake, so that it adds nothing to a timing."""
        with self.changed:
            value = self.changed.wait_for(condition, seconds)
        assert value, f"waited {seconds} s for {type(self).__name__}"
        return value

    __enter__ = start

    def __exit__(self, *exception):
        self.stop()
