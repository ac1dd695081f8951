"""The Local REST API plugin's `/vault/{filename}`, over a real folder, as Obsidian serves it."""

import ssl
import subprocess
from urllib.parse import unquote

from .server import Fake, Hangup, Response

KEY = "made-up-obsidian-key"


def error(code, message):
    return Response({"errorCode": code, "message": message}, code // 100)


class FakeObsidian(Fake):
    def __init__(self, vault, certificate):
        """It signs its own certificate, as the plugin does, and leaves it at `certificate`."""
        super().__init__()
        self.vault, self.certificate = vault, certificate
        self.requests = []
        self.drops_answers = False
        self.before_answering = lambda method: None
        self.after_writing = lambda file: None
        key = certificate.with_suffix(".key")
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
        command += " -subj /CN=Obsidian -addext subjectAltName=IP:127.0.0.1"
        command += " -addext keyUsage=digitalSignature,keyCertSign"
        subprocess.run(
            [*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
        )
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(certificate, key)

    @property
    def url(self):
        return f"https://127.0.0.1:{self.port}"

    def start(self):
        super().start()
        self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self._server.RequestHandlerClass = _handler(self._server.RequestHandlerClass)
        return self

    __enter__ = start

    def answer(self, request):
        if request.headers["Authorization"] != f"Bearer {KEY}":
            return error(40101, "Authorization required.")
        method, path = request.headers["X-Method"], unquote(request.path.removeprefix("/vault/"))
        self.requests.append((method, path))
        self.before_answering(method)
        file = self.vault / path
        if method == "PUT":
            is_text = request.headers["Content-Type"].startswith("text/")
            file.parent.mkdir(parents=True, exist_ok=True)
            body = request.body
            file.write_bytes(body.decode("utf-8-sig", "replace").encode() if is_text else body)
            self.after_writing(file)
            if self.drops_answers:
                raise Hangup
            return Response(b"", 204)
        if file.is_dir():
            names = (child.name + "/" * child.is_dir() for child in file.iterdir())
            return Response({"files": sorted(name for name in names if name[0] != ".")})
        if not file.exists():
            return error(40400, "Not Found")
        return Response(file.read_bytes(), headers={"Content-Type": "text/markdown; charset=utf-8"})


def _handler(base):
    class Handler(base):
        def do_GET(self):
            self.headers["X-Method"] = self.command
            self.do_POST()

        do_PUT = do_GET

    return Handler
