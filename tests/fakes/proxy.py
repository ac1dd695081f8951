"""An HTTP proxy that reaches only the fakes that it is given, at an address where none listens."""

import select
import socket
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit


class _Handler(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        if not (line := self.rfile.readline()):
            return
        method, target, _ = line.decode().split()
        port = urlsplit(target if "://" in target else f"//{target}").port
        if port not in self.server.ports:
            return
        with socket.create_connection(("127.0.0.1", port)) as fake, suppress(OSError):
            if method == "CONNECT":
                while self.rfile.readline().strip():
                    pass
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                # One request for each connection, since the next may be meant for another fake.
                fake.sendall(line + b"Connection: close\r\n")
            other = {fake: self.connection, self.connection: fake}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                if data.startswith(b"HTTP/1.1 ") and method != "CONNECT":
                    data = data.replace(b"\r\n", b"\r\nConnection: close\r\n", 1)
                other[ready].sendall(data)


class FakeProxy(ThreadingTCPServer):
    daemon_threads, block_on_close = True, False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.ports = f"http://127.0.0.1:{self.server_address[1]}", set()
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def hide(self, fake):
        """Return a URL at which this fake answers only through the proxy."""
        self.ports.add(fake.port)
        return f"http://127.0.0.2:{fake.port}"

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
